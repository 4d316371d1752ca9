"""Small tools that many tests share."""

import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

import locomanip
from locomanip.core.overrides import configure
from locomanip.events import Randomize

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests/data"
IDS = locomanip.env_ids()
SEATED, WALK = "G1Seated-v0", "G1Walk-v0"
STAND, PICK, DOOR = "H12ForceStand-v0", "H12Pick-v0", "H12Door-v0"
GO2, STAGE_2 = "Go2ArmTrack-v0", "Go2TactileTrack-v0"
BY_TOUCH = [env_id for env_id in IDS if locomanip.task_of(env_id).controller]
REORIENT, INSERT, WHOLE, VALVE, CHIP, FRUIT, REORIENT_V1, INSERT_V1, WHOLE_V1 = BY_TOUCH


def actions(env, steps, seed=0, size=0.2):
    """Seeded random actions for a single or a vector env."""
    shape = (steps, *env.action_space.shape)
    moves = np.random.default_rng(seed).uniform(-size, size, shape).astype(np.float32)
    if "plan" in env.unwrapped.layout["action"]:  # Keep hold of a marker.
        moves[..., 6] = moves[..., 6] / 20 - 0.33
    return moves


def play(env, moves):
    """Everything that the steps return."""
    return [env.step(move) for move in moves]


def started(env_id, num_envs=None, seed=0, **kwargs):
    """An unwrapped single env, or a vector env, after its first reset. It observes rows."""
    kwargs = {"flat": True} | kwargs
    if num_envs is None:
        env = gym.make(env_id, **kwargs).unwrapped
    else:
        env = gym.make_vec(env_id, num_envs, **kwargs)
    env.reset(seed=seed)
    return env


def model_draws(env):
    """Each model field that the env draws at a reset, with the event that draws it."""
    draws = [event for event in env.loop.task.events.values() if isinstance(event, Randomize)]
    return [(name, draw) for draw in draws for name in (draw.field, *(draw.also or ()))]


def at_joints(env_id):
    """The arguments with which actions reach the joints directly."""
    return {"control": "joints"} if env_id in BY_TOUCH else {}


def without_step_events(env_id):
    """For `events=`: only the action then changes the controls and applied forces."""
    events = configure(locomanip.task_of(env_id), **at_joints(env_id)).events
    return {name: None for name, event in events.items() if getattr(event, "when", "") == "step"}


def assert_same(actual, expected):
    np.testing.assert_equal(actual, expected)


def run_python(program, **kwargs):
    """Run a program in a new interpreter, and insist that it succeeds."""
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **kwargs)
    assert result.returncode == 0, result.stderr
    return result


def tired(state):
    return state.uniform(0, 1)[:, 0] < 0.1


class FailAt:
    """A termination on a set step of every episode, in all worlds or in one."""

    def __init__(self, step, world=None):
        self.step, self.world = step, world

    def __call__(self, state):
        worlds = state.xp.arange(state.num_worlds)
        return (state.steps == self.step * state.task.control_steps) & (
            self.world is None or worlds == self.world
        )

"""Small tools that many tests share."""

import subprocess
import sys

import gymnasium as gym
import numpy as np

import locomanip

IDS = locomanip.env_ids()
SEATED, WALK = "G1Seated-v0", "G1Walk-v0"


def actions(env, steps, seed=0, size=0.2):
    """Seeded random actions for a single or a vector env."""
    shape = (steps, *env.action_space.shape)
    return np.random.default_rng(seed).uniform(-size, size, shape).astype(np.float32)


def play(env, moves):
    """Everything that the steps return."""
    return [env.step(move) for move in moves]


def started(env_id, num_envs=None, seed=0, **kwargs):
    """An unwrapped single env, or a vector env, after its first reset."""
    if num_envs is None:
        env = gym.make(env_id, **kwargs).unwrapped
    else:
        env = gym.make_vec(env_id, num_envs, **kwargs)
    env.reset(seed=seed)
    return env


def assert_same(actual, expected):
    np.testing.assert_equal(actual, expected)


def run_python(program, **kwargs):
    """Run a program in a new interpreter, and insist that it succeeds."""
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **kwargs)
    assert result.returncode == 0, result.stderr
    return result


class FailAt:
    """A termination on a set step of every episode, in all worlds or in one."""

    def __init__(self, step, world=None):
        self.step, self.world = step, world

    def __call__(self, state):
        worlds = state.xp.arange(state.num_worlds)
        return (state.steps == self.step) & (self.world is None or worlds == self.world)

"""The words for how an episode ended."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from helpers import VALVE, WALK

import locomanip
from locomanip.rendering.endings import Endings


def at_third_step(state):
    return state.steps == 3


def harmless(state):
    return at_third_step(state)


harmless.is_failure = False


def blow_up(state, mask):
    state.put(state.qvel, at_third_step(state), np.nan)


blow_up.when = "step"


def two_episodes(env, reset_first=False, steps=4):
    """A user's loop, which may reset before it shows the last step or after."""
    endings = Endings(env)
    for _ in range(2):
        env.reset(seed=1)
        endings.watch()
        for _ in range(steps):
            ended = any(env.step(np.zeros(env.action_space.shape))[2:4])
            if not (ended and reset_first):
                endings.watch()
            if ended:
                break
    env.reset()
    endings.watch()


@pytest.mark.parametrize("reset_first", [False, True])
@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"terminations": {"success": at_third_step}}, "0.06 s: success"),
        (
            {"terminations": dict.fromkeys(("a", "success", "b"), at_third_step)},
            "0.06 s: failure (a, b)",
        ),
        ({"terminations": {"clip_end": harmless}}, "0.06 s: finished (clip_end)"),
        ({"events": {"blow_up": blow_up}}, "0.08 s: failure (the physics diverged)"),
        ({"max_episode_steps": 2}, "0.04 s: time-out"),
        ({}, "0.08 s: restarted by the user"),
    ],
)
def test_each_ending_is_told_once(options, ending, reset_first, capsys):
    two_episodes(gym.make(WALK, **options), reset_first)
    assert capsys.readouterr().out.splitlines() == [f"Episode {n} ended at {ending}" for n in "12"]


def test_a_tasks_own_time_limit_is_a_time_out(capsys):
    two_episodes(gym.make(VALVE, task=replace(locomanip.task_of(VALVE), time_limit=0.3)))
    assert capsys.readouterr().out.count("ended at 0.30 s: time-out") == 2

"""SAC."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import WALK
from learning.tiny import loaded, train

import locomanip
from locomanip.core import Reward
from locomanip.learning import SAC, Stage


def test_it_learns_resumes_and_exports_its_actor():
    """To lean on a joint, which takes only a few updates."""
    rewards = {"lean": Reward(lambda state: state.action[:, 0], 1.0)}
    task = replace(locomanip.task_of(WALK), rewards=rewards)
    locomanip.register("Lean-v0", task, max_episode_steps=10)
    small = {"actor": (32,), "critic": (32,), "worlds": 16, "warmup": 160, "batch": 128}
    stage = Stage(SAC(mirror=False).but(**small, gamma=0.5, learning_rate=5e-3), 1500)
    train(stage, env_id="Lean-v0")
    policy = locomanip.load_policy(train(env_id="Lean-v0", steps=3000))
    observation = (learner := loaded()).env.begin()
    with torch.no_grad():
        wanted = 0.4 * learner.algorithm.actor(observation)
    np.testing.assert_allclose(policy(observation["actor"]), wanted, atol=1e-5)
    assert wanted[:, 0].mean() > 0.2
    with pytest.raises(ValueError, match="was not made by our PPO"):
        train(env_id="Lean-v0", init=policy.path, out="other")

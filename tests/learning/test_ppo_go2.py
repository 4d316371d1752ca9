"""The Go2's recipe in the reference trainer."""

import numpy as np
import pytest
import torch
from examples.ppo.env import make_env
from helpers import GO2, SEATED, started
from learning.test_ppo import loaded, scalars
from learning.test_ppo_fame import tiny

import locomanip
from locomanip.commands import GRIPPER
from locomanip.learning.ppo.learner import train
from locomanip.tasks.go2 import shaping as whole_body


def test_the_recipe_exports_whole_is_symmetric_and_can_be_fine_tuned():
    shaping = tuple((name, 0.1) for name in whole_body.REWARDS if name != "touch_precision")
    train(config := tiny("go2-cpu", rewards=shaping, low_drills=0.5))
    env, algorithm = loaded(config)
    observation, policy = env.get_observations(), locomanip.load_policy("run/policy.onnx")
    action = algorithm.actor(observation).detach()
    np.testing.assert_allclose(policy(observation["actor"]), (action / 4).clip(-1, 1), atol=1e-5)
    mirrored = {group: env.mirrored(group, values) for group, values in observation.items()}
    torch.testing.assert_close(algorithm.actor(mirrored), env.mirrored("action", action))
    observation["critic"] += 1
    torch.testing.assert_close(algorithm.actor(observation), action)
    assert min(scalars("loss/estimates")) > 0

    train(tiny("go2-cpu", init="run/policy.onnx", out=config.out / "more"))
    tuned = locomanip.load_policy("run/more/policy.onnx")  # Only its critic has learned so far.
    np.testing.assert_allclose(tuned(observation["actor"]), policy(observation["actor"]), atol=1e-6)


def test_pools_are_means_of_the_frames_by_age():
    train(config := tiny("go2-cpu"))
    actor, frames = loaded(config)[1].actor, torch.randn(3, 11, 71)
    normalised = actor.obs_normalizer(frames.flatten(1)).reshape(frames.shape)
    means = [normalised[:, ages].mean(1) for ages in (slice(10, 11), slice(8, 10), slice(0, 8))]
    torch.testing.assert_close(actor.pools(frames.flatten(1)), torch.hstack(means))


def test_only_a_low_goal_needs_a_lean():
    goals = {GRIPPER: [(0.5, 0, 0.6), (0.58, 0, 0.25), (0.58, 0, 0.17)]}
    envs = started(GO2, 3, command=goals, critic_observations=whole_body.CRITIC_EXTRAS)
    envs.step(np.zeros((3, 12)))
    high, middle, low = envs.state()[:, -1]
    assert high < 0.1 < middle < low < 1.2


def test_drills_give_their_share_of_episodes_low_goals():
    env = make_env(tiny("go2-cpu", low_drills=0.3, worlds=300), "cpu").env
    env.reset(seed=0)
    state = env.loop.state
    state.steps += 1
    drills = state.memories[env.loop.task.commands[GRIPPER]][:, 0] > 0
    state.enter("command 'gripper'")
    plan = state.memories["low drills"]
    plan[:, 1:3] = -100, 2  # The first glide is about to end.
    heights = env.loop.task.commands[GRIPPER](state)[:, 2]
    assert drills.mean() == pytest.approx(0.3, abs=0.08)
    assert heights[drills].max() < 0.35 < heights[~drills].min()


def test_the_pooled_actor_is_refused_for_other_robots():
    with pytest.raises(ValueError, match="pooled is for the Go2"):
        train(tiny("cpu", env_id=SEATED, variant="pooled"))

"""The trainer that improves a seated policy through a learned model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import SEATED, WALK, assert_same, started

import locomanip
from examples.model_based import train as training
from examples.model_based.config import Config
from examples.model_based.env import STATE
from examples.model_based.learner import Learner
from examples.model_based.replay import Replay, Steps
from examples.ppo.config import RECIPES
from examples.ppo.train import train as train_ppo

SIZE = {"worlds": 8, "width": 32, "blocks": 1, "model_batch": 128, "actor_batch": 16}
SHORT = {"warmup": 48, "actor_start": 48, "imagined_steps": 6, "taught_steps": 4, "steps": 144}
TINY = Config(out=Path("run"), capacity=4000, bfloat16=False, **SIZE, **SHORT)


@pytest.fixture(scope="module")
def experienced():
    """A learner with 2,400 real steps."""
    torch.manual_seed(0)
    config = replace(TINY, horizon=300)
    env, actor, _ = training._start(config)
    env.reset(0)
    learner = Learner(config, env, actor)
    learner.remember(training._collect(config, learner, env)[0])
    for _ in range(300):
        learner.fit_model(3e-3)
    return learner, env


def test_the_place_on_the_seat_is_in_the_robots_heading_whatever_the_seats():
    env = started(SEATED, randomize=False, critic_observations=STATE)
    span = env.layout["critic"]["place_on_seat"]
    env.data.qpos[:7] = 0.03, 0.01, 0.6, np.sqrt(0.5), 0, 0, np.sqrt(0.5)
    env.data.joint("chair").qpos[3:] = np.cos(0.4), 0, 0, np.sin(0.4)
    env.loop.physics.forward(True)
    assert env.state()[span] == pytest.approx([0.01, -0.03, 0.6 - 0.14 - 0.365], abs=1e-4)


def test_the_replay_keeps_the_newest_steps_and_mirrors_every_other(experienced):
    env = experienced[1]
    replay, size = Replay(env, 10), env.env.state_space.shape[0]
    for number in range(7):
        replay.add(Steps(*(torch.full((3, n), float(number)) for n in (size, 29, size, 1))))
    steps = replay.sample(200, 0.5)
    assert set(steps.reward[:, 0].tolist()) == {3, 4, 5, 6}
    vy = env.env.layout["critic"]["linear_velocity"].start + 1
    assert_same((steps.change[:, vy] / steps.reward[:, 0]).tolist(), [-1, 1] * 100)


def test_the_model_predicts_steps_that_it_has_not_seen(experienced):
    learner, env = experienced
    steps = training._collect(replace(TINY, horizon=20), learner, env)[0]
    shortfall = learner.mean_model.loss(steps)[1]
    speeds = env.env.layout["critic"]["joint_vel"]
    actual = (steps.change / learner.model.usual_change)[:, speeds]
    assert shortfall[:, speeds].square().mean() < 0.5 * actual.square().mean()


def test_the_actor_lowers_its_imagined_cost_and_stays_symmetric(experienced):
    learner, env = experienced

    def cost():
        torch.manual_seed(1)
        return sum(learner.improve_actor(1e-5).values())

    before = cost()
    assert min(cost() for _ in range(8)) < before
    seen = env.get_observations()
    of_mirror = learner.actor({"actor": env.mirrored("actor", seen["actor"])})
    torch.testing.assert_close(of_mirror, env.mirrored("action", learner.actor(seen)))


def test_a_run_resumes_and_its_policy_can_be_fine_tuned_with_ppo():
    config = replace(TINY, bfloat16=True)
    training.train(config)
    assert training.train(replace(config, steps=168)).iteration == 7
    assert len(torch.load("run/checkpoint.pt", weights_only=True)["steps"]) == 168
    policy, reference = map(locomanip.load_policy, ("run/policy.onnx", SEATED))
    assert policy.metadata["training"]["parent"] == reference.metadata["training"]
    seen = started(SEATED).reset(seed=0)[0]
    assert 0 < abs(policy(seen) - reference(seen)).max() < 0.01

    ppo = replace(RECIPES["cpu"][1], init="run/policy.onnx", worlds=4, steps=1, out=Path("ppo"))
    assert train_ppo(ppo).parent["trainer"] == "examples/model_based"
    with pytest.raises(ValueError, match="not a checkpoint of format version 1 of this trainer"):
        train_ppo(replace(ppo, out=Path("run")))


def test_another_tasks_policy_is_refused():
    with pytest.raises(ValueError, match="is a policy for G1Walk-v0"):
        training.train(replace(TINY, init=WALK))

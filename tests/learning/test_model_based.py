"""The trainer that improves a seated policy through a learned model."""

import numpy as np
import pytest
import torch
from helpers import SEATED, WALK, assert_same, started
from learning.tiny import SIZE, TINY, first, new, stored, train

import locomanip
from locomanip.learning.changes import make_kwargs
from locomanip.learning.model_based.replay import Replay, Steps
from locomanip.tasks.g1.model_state import CHANGES

STATE = make_kwargs(SEATED, CHANGES)["critic_observations"]


@pytest.fixture(scope="module")
def experienced():
    """A learner with 2,400 real steps."""
    learner = new(first(SEATED, "model_based"))
    learner.updates.remember(learner.collect(300)[0])
    for _ in range(300):
        learner.updates.fit_model(3e-3)
    return learner, learner.env


def test_the_place_on_the_seat_is_in_the_robots_heading_whatever_the_seats():
    env = started(SEATED, randomize=False, critic_observations=STATE)
    span = env.layout["critic"]["place_on_seat"]
    env.data.qpos[:7] = 0.03, 0.01, 0.6, np.sqrt(0.5), 0, 0, np.sqrt(0.5)
    env.data.joint("chair").qpos[3:] = np.cos(0.4), 0, 0, np.sin(0.4)
    env.loop.physics.forward(True)
    assert env.state()[span] == pytest.approx([0.01, -0.03, 0.6 - 0.14 - 0.365], abs=1e-4)


def test_the_replay_gives_windows_of_one_worlds_newest_steps_and_mirrors_every_other(experienced):
    env = experienced[1]
    replay, size = Replay(env, 44), env.env.state_space.shape[0]
    for numbers in torch.arange(1.0, 97.0).view(6, 2, 8, 1):
        replay.add(Steps(*(numbers.expand(-1, -1, n) for n in (size, 29, size, 1))))
    steps = replay.sample(600, 0.5, length=3)
    numbers = steps.reward[..., 0]
    assert set(numbers.flatten().tolist()) == set(range(53, 97))
    assert (numbers.diff(dim=0) == 8).all()
    vy = env.env.layout["critic"]["linear_velocity"].start + 1
    assert_same((steps.change[..., vy] / numbers).tolist(), [[-1, 1] * 300] * 3)


def test_the_model_predicts_steps_that_it_has_not_seen(experienced):
    learner, env = experienced
    steps = learner.collect(24)[0]
    steps = Steps(*(own.unflatten(0, (6, 4)).swapaxes(0, 1).flatten(1, 2) for own in steps))
    shortfall = learner.updates.mean_model.loss(steps)[1]
    speeds = env.env.layout["critic"]["joint_vel"]
    actual = (steps.change / learner.updates.model.usual_change).cumsum(0)[..., speeds]
    for step in (0, 3):
        assert shortfall[step, :, speeds].square().mean() < 0.6 * actual[step].square().mean()


def test_the_model_does_not_learn_across_a_reset(experienced):
    learner, env = experienced
    env.reset(0)
    env.episode_length_buf = torch.full((8,), env.max_episode_length - 3)
    steps = learner.collect(5)[0]

    def loss_with_a_jolt_at(step):
        change = steps.change.clone()
        change[step, :, env.env.layout["critic"]["gyro"]] += 5
        return learner.updates.mean_model.loss(steps._replace(change=change))[0]

    plain = learner.updates.mean_model.loss(steps)[0]
    assert loss_with_a_jolt_at(2) > plain == loss_with_a_jolt_at(3) == loss_with_a_jolt_at(4)


def test_the_actor_lowers_its_imagined_cost_and_stays_symmetric(experienced):
    learner, env = experienced

    def cost():
        torch.manual_seed(1)
        return sum(learner.updates.improve_actor(1e-5).values())

    before = cost()
    assert min(cost() for _ in range(8)) < before
    seen = env.get_observations()
    of_mirror = learner.updates.actor({"actor": env.mirrored("actor", seen["actor"])})
    torch.testing.assert_close(of_mirror, env.mirrored("action", learner.updates.actor(seen)))


def test_a_run_resumes_and_its_policy_can_be_fine_tuned_with_ppo():
    train(first(SEATED, "model_based", steps=144, bfloat16=True))
    policy, reference = map(locomanip.load_policy, (train(steps=168), SEATED))
    assert (stored().iteration, len(stored().state["steps"])) == (7, 168)
    assert policy.metadata["training"]["parent"] == reference.metadata["training"]
    seen = started(SEATED).reset(seed=0)[0]
    assert 0 < abs(policy(seen) - reference(seen)).max() < 0.01

    train(init=policy.path, steps=1, settings=SIZE, out="ppo")
    assert stored("ppo").parent["trainer"] == "locomanip/model_based"
    with pytest.raises(ValueError, match="holds a run with the learner model_based"):
        train(TINY)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"init": WALK}, "is a policy for G1Walk-v0"),
        ({"window": 0}, "window must be above zero"),
        ({"window": 7}, "must each hold a window of every world: 56 steps"),
        ({"model_batch": 3}, "model_batch cannot be less than window"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        train(first(SEATED, "model_based"), init=changes.pop("init", None), settings=changes)

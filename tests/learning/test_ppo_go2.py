"""The Go2's networks."""

import numpy as np
import pytest
import torch
from helpers import GO2
from learning.tiny import TINY, first, loaded, new, scalars, stored, train

import locomanip


def test_the_pooled_actor_exports_whole_is_symmetric_and_can_be_fine_tuned():
    policy = locomanip.load_policy(run := train(first(GO2), env_id=GO2))
    env, actor = (learner := loaded()).env, learner.algorithm.actor
    action = actor(observation := env.begin()).detach()
    np.testing.assert_allclose(policy(observation["actor"]), (action / 4).clip(-1, 1), atol=1e-5)
    mirrored = {group: env.mirrored(group, values) for group, values in observation.items()}
    torch.testing.assert_close(actor(mirrored), env.mirrored("action", action))
    observation["critic"] += 1
    torch.testing.assert_close(actor(observation), action)
    assert min(scalars("loss/estimates")) > 0

    tuned = locomanip.load_policy(train(env_id=GO2, init=run, out="more"))
    assert stored("more").recipe[0].changes == stored().recipe[0].changes
    # Only its critic has learned so far.
    np.testing.assert_allclose(tuned(observation["actor"]), policy(observation["actor"]), atol=1e-6)


def test_pools_are_means_of_the_frames_by_age():
    (learner := new(first(GO2), GO2)).iterate(0, 1)
    actor, frames = learner.algorithm.actor, torch.randn(3, 11, 71)
    normalised = actor.obs_normalizer(frames.flatten(1)).reshape(frames.shape)
    means = [normalised[:, ages].mean(1) for ages in (slice(10, 11), slice(8, 10), slice(0, 8))]
    torch.testing.assert_close(actor.pools(frames.flatten(1)), torch.hstack(means))


def test_the_pooled_actor_is_refused_for_other_robots():
    with pytest.raises(ValueError, match="pooled is for the Go2"):
        train(TINY.but(variant="pooled"))

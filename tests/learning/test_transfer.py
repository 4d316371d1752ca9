"""Stages that learn in another id's worlds."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import STAND, WALK, started
from learning.tiny import TINY, first, new, train

import locomanip
from locomanip.learning import within

SHAPED = "H12ForceStandShaped-v0"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    stages = within(SHAPED, (first(SHAPED),))
    return train(*stages, env_id=STAND, out=tmp_path_factory.mktemp("transfer"))


def test_both_files_of_a_run_move_the_robot_alike(run):
    poses = []
    for env_id, path in (STAND, run.policy), (SHAPED, run.policy.with_stem("H12ForceStandShaped")):
        env, policy = started(env_id, randomize=False, noise=0.0), locomanip.load_policy(path)
        policy.check(env)
        observation, _ = env.reset(seed=0)
        for _ in range(10):
            observation, *_ = env.step(action := policy(observation))
        poses.append(env.data.qpos.copy())
        assert abs(action).max() > 0.01
    np.testing.assert_allclose(*poses, atol=1e-6)


@pytest.mark.parametrize("env_id", [None, SHAPED])
def test_the_policy_is_fine_tuned_from_where_it_is_in_either_id(run, env_id):
    learner = new(replace(first(SHAPED), changes={}, init=run.policy, env_id=env_id), STAND)
    if not env_id:
        policy = locomanip.load_policy(run)
    else:
        policy = locomanip.load_policy(run.policy.with_stem("H12ForceStandShaped"))
    observation = learner.env.begin()
    for _ in range(3):  # Until every frame has a last action.
        action = learner.algorithm.actor(observation).detach()
        np.testing.assert_allclose(action, policy(observation["actor"].numpy()), atol=1e-5)
        observation = learner.env.step(action + 0.1)[0]


def test_an_id_that_observes_otherwise_is_refused_before_any_training(tmp_path):
    with pytest.raises(ValueError, match=f"G1WalkShaped-v0 cannot act in {WALK}"):
        train(TINY, *within("G1WalkShaped-v0", (TINY,)), env_id=WALK)
    assert not (tmp_path / "run/checkpoint.pt").exists()

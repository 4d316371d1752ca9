"""The shaped ids beside their parents."""

import gymnasium as gym
import numpy as np
import pytest
from helpers import IDS, started

import locomanip
from locomanip.core.registry import entry_of


@pytest.fixture(params=[env_id for env_id in IDS if "Shaped" in env_id])
def pair(request):
    return request.param, request.param.replace("Shaped", "")


def test_the_same_targets_move_both_robots_alike(pair):
    envs = [started(env_id, randomize=False, noise=0.0) for env_id in pair]
    narrow, wide = (locomanip.task_of(env_id).action.scale for env_id in pair)
    for action in np.random.default_rng(0).uniform(-0.5, 0.5, (10, len(narrow))):
        radians = dict(zip(narrow, action * [*narrow.values()], strict=True))
        envs[0].step(action)
        envs[1].step(np.array([radians.get(joint, 0) / own for joint, own in wide.items()]))
    np.testing.assert_allclose(*(env.data.qpos for env in envs), atol=1e-5)


def test_it_is_asked_the_same_and_spared_nothing(pair):
    shaped, parent = map(locomanip.task_of, pair)
    assert shaped.commands == parent.commands
    assert entry_of(pair[0]).protocols == entry_of(pair[1]).protocols
    assert len({gym.spec(env_id).max_episode_steps for env_id in pair}) == 1
    assert parent.randomization.keys() < shaped.randomization.keys()
    assert shaped.randomization["delay"].substeps * shaped.scene().option.timestep == 0.02
    assert parent.observations.items() <= shaped.observations.items()
    assert shaped.observations.keys() - parent.observations.keys() <= {"clock"}


def test_staying_alive_pays_under_unit_noise(pair):
    envs = gym.make_vec(pair[0], 16)
    envs.reset(seed=0)
    noise = np.random.default_rng(0).normal(size=(100, *envs.action_space.shape))
    assert 50 * np.mean([envs.step(action)[1] for action in noise]) > 1

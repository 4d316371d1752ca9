"""An env comes back from its spec's JSON, which is how Minari stores it."""

import dataclasses
import pickle
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import trimesh
from gymnasium.envs.registration import EnvSpec
from helpers import GO2, STAND, WALK, actions, assert_same, play

import locomanip
from locomanip.events import Randomize
from locomanip.rewards import ActionRate


def assert_alike(*envs):
    assert_same(*([env.reset(seed=0)[0], *play(env, actions(env, 2))] for env in envs))


def through_json(env):
    return EnvSpec.from_json(env.spec.to_json())


@pytest.mark.parametrize(
    ("env_id", "kwargs"),
    [
        (WALK, {"command": np.array([0.5, 0, 0]), "rewards": {"posture": np.float32(0.5)}}),
        (STAND, {"command": {"force": np.ones((2, 3)), "pose": {"elbow": 0.3}}}),
        (GO2, {"holding": Path("brick.stl")}),
        (GO2, {"holding": locomanip.Mesh(Path("brick.stl"), scale=0.5)}),
    ],
)
def test_arrays_paths_and_meshes_come_back(env_id, kwargs):
    trimesh.creation.box((0.03, 0.02, 0.05)).export("brick.stl")
    env = gym.make(env_id, **kwargs)
    assert_alike(env, gym.make(through_json(env)))


def test_a_batch_comes_back():
    envs = gym.make_vec(WALK, 2, autoreset_mode=gym.vector.AutoresetMode.SAME_STEP)
    again = gym.make_vec(through_json(envs))
    assert again.autoreset_mode is envs.autoreset_mode
    assert_alike(envs, again)


def test_a_registered_task_comes_back_where_it_is_registered_and_from_a_pickle_anywhere():
    task = dataclasses.replace(locomanip.task_of(WALK), randomization={})
    locomanip.register("Plain-v0", task, max_episode_steps=5)
    try:
        env = gym.make("Plain-v0")
        assert_alike(env, gym.make(through_json(env)))
    finally:
        del gym.registry["Plain-v0"]
    assert_alike(env, gym.make(pickle.loads(pickle.dumps(env.spec))))
    with pytest.raises(ValueError, match="import the module that registers it"):
        gym.make(through_json(env))


@pytest.mark.parametrize(
    "kwargs",
    [
        {"events": {"a": Randomize("body_mass", "pelvis", 0, 1)}},
        {"rewards": {"a": (ActionRate(), 1)}},
    ],
)
def test_a_term_among_the_arguments_is_refused_as_code(kwargs):
    with pytest.raises(TypeError, match="does not keep in JSON"):
        gym.make(through_json(gym.make(WALK, **kwargs)))

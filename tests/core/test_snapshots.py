"""Going back to a snapshot, under `gym.make`'s wrappers and from earlier releases."""

import gymnasium as gym
import numpy as np
import pytest
from helpers import CHIP, DATA, SEATED, WALK, actions, assert_same, play, started


def truncations(env, steps):
    return [step[3] for step in play(env, 0 * actions(env, steps))]


@pytest.mark.parametrize("env_id", [SEATED, CHIP])
def test_the_time_limit_goes_back_with_the_env_and_forward_into_a_new_one(env_id):
    env, new = (gym.make(env_id, max_episode_steps=6) for _ in range(2))
    env.reset(seed=0)
    truncations(env, 2)
    snapshot, wanted = env.unwrapped.snapshot(), [False, False, False, True]
    assert truncations(env, 4) == wanted
    for own in (env, gym.wrappers.TimeLimit(new, 9)):
        own.unwrapped.restore(snapshot)
        assert truncations(own, 4) == wanted


def test_a_limit_around_a_wrapper_that_repeats_steps_keeps_its_own_count():
    env = gym.wrappers.TimeLimit(gym.wrappers.MaxAndSkipObservation(gym.make(SEATED), 3), 4)
    env.reset(seed=0)
    assert truncations(env, 4) == [False, False, False, True]


@pytest.mark.parametrize("num_envs", [None, 2])
@pytest.mark.parametrize("field", ["opt.gravity", "body_mass"])
def test_a_snapshot_of_another_model_is_refused_and_changes_nothing(num_envs, field):
    def edit(spec):
        if field == "body_mass":
            spec.body("torso_link").mass += 0.1
        else:
            spec.option.gravity = 0, 0, -1.62

    env, twin = (started(WALK, num_envs, edit_spec=edit) for _ in range(2))
    with pytest.raises(ValueError, match=f"another model: .*{field}"):
        env.restore(started(WALK, num_envs).snapshot())
    assert_same(play(env, actions(env, 2)), play(twin, actions(env, 2)))


@pytest.mark.parametrize(("env_id", "num_envs"), [(WALK, None), (CHIP, 1)])
def test_a_snapshot_of_format_1_goes_on_as_it_did(env_id, num_envs):
    with np.load(DATA / f"snapshot-1-{env_id}.npz") as file:
        arrays = dict(file)
    wanted, env = arrays.pop("next observation"), started(env_id, num_envs, seed=9)
    env.restore({"version": 1, "started": True, "arrays": arrays})
    assert env.step(np.zeros(env.action_space.shape))[0] == pytest.approx(wanted, abs=1e-4)

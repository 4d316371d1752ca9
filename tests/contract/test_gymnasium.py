"""Gymnasium's own checks and conventions."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from helpers import FailAt, actions, assert_same, play, started, tired


@pytest.mark.filterwarnings("ignore:.*Box observation space m.* value is")
@pytest.mark.parametrize("privileged", [False, True])
def test_check_env_passes(any_id, privileged):
    env = gym.make(any_id, privileged=privileged).unwrapped
    check_env(env, skip_render_check=True)
    assert env.action_space == gym.spaces.Box(-1, 1, env.action_space.shape, np.float32)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_batch_equals_gymnasiums_own_vector_of_single_envs(env_id, mode):
    kwargs = {"max_episode_steps": 7, "terminations": {"tired": tired}}
    ours = gym.make_vec(env_id, 3, autoreset_mode=mode, **kwargs)
    theirs = gym.make_vec(env_id, 3, "sync", vector_kwargs={"autoreset_mode": mode}, **kwargs)
    assert ours.metadata["autoreset_mode"] is ours.autoreset_mode is mode
    assert_same(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    endings = np.zeros(2)
    for action in actions(ours, 30):
        (*mine, info), (*wanted, wanted_info) = ours.step(action), theirs.step(action)
        assert_same(mine, wanted)
        endings += np.sum(mine[2:], 1)
        ended = mine[2] | mine[3]
        if ended.any() and mode is AutoresetMode.SAME_STEP:
            assert_same(list(info["final_obs"]), list(wanted_info["final_obs"]))
            assert_same(info["_final_obs"], wanted_info["_final_obs"])
        if ended.any() and mode is AutoresetMode.DISABLED:
            assert_same(*(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)))
    assert endings.all()


def test_gymnasiums_vector_wrappers_read_our_infos(env_id):
    wrappers = gym.wrappers.vector
    envs = gym.make_vec(env_id, 2, terminations={"early": FailAt(3)})
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(envs))
    envs.reset(seed=0)
    steps = play(envs, actions(envs, 3))
    info = steps[-1][4][1]
    assert info["episode"]["r"] == pytest.approx(sum(step[1][1] for step in steps))
    assert sum(info["reward_terms"].values()) == pytest.approx(steps[-1][1][1])


def test_call_gives_a_result_per_world_as_gymnasiums_own_does(env_id):
    pair = gym.make_vec(env_id, 2), gym.make_vec(env_id, 2, "sync")
    for envs in pair:
        envs.reset(seed=0)
        assert envs.call("set_curriculum", 0.5) == (None, None)
    for name in "curriculum", "state":
        assert_same(*(envs.call(name) for envs in pair))
    assert pair[0].call("render") == (None, None)


def test_layout_and_slots_cover_every_value(env_id):
    env = started(env_id, privileged=True)
    spaces = {**env.observation_space, "action": env.action_space}
    for group, space in spaces.items():
        covered = [i for span in env.layout[group].values() for i in range(span.start, span.stop)]
        assert covered == list(range(space.shape[0]))
        assert sum(len(slots.names) for slots in env.slots[group].values()) == len(covered)


def test_state_is_the_critics_observation_with_or_without_privileged(env_id):
    plain, privileged = started(env_id), started(env_id, privileged=True)
    for action in actions(plain, 8):
        actor, both = plain.step(action)[0], privileged.step(action)[0]
    assert_same(actor, both["actor"])
    assert_same(plain.state(), both["critic"])
    assert plain.state() in plain.state_space


def test_unseeded_envs_differ(env_id):
    first, second = (gym.make_vec(env_id, 2, flat=True).reset()[0] for _ in range(2))
    assert len(np.unique([*first, *second], axis=0)) == 4

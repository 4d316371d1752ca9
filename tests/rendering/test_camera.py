"""The wrist image as an observation."""

import copy

import gymnasium as gym
import numpy as np
from helpers import FRUIT, REORIENT, actions, assert_same, play, started

CAMERA = {"camera": (48, 36), "flat": False}


def test_the_image_replaces_the_fixtures_and_shows_them_where_they_are():
    env = gym.make(REORIENT, camera=True, terminations={"dropped": None}).unwrapped
    env.reset(seed=2)
    env.data.joint("marker").qpos[2] = -1
    env.data.mocap_pos[0] += 0.15, 0.1, 0.1
    observation = env.step(0 * actions(env, 1)[0])[0]
    assert observation in env.observation_space
    assert "fixtures" not in observation
    red, green, _ = observation["image"].astype(int).transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 2.4 * green) & (red > 60))
    camera = env.data.camera("wrist")
    x, y, z = (env.data.geom("ledge").xpos - camera.xpos) @ camera.xmat.reshape(3, 3)
    focus = 48 / np.tan(np.radians(75 / 2))
    pixel = 35.5 + focus * y / z, 47.5 - focus * x / z
    np.testing.assert_allclose((rows.mean(), columns.mean()), pixel, atol=2)


def test_a_batch_sees_what_single_envs_do_through_resets():
    kwargs = {"max_episode_steps": 2, **CAMERA}
    ours = gym.make_vec(FRUIT, 2, autoreset_mode="same_step", **kwargs)
    theirs = gym.make_vec(FRUIT, 2, "sync", {"autoreset_mode": "SameStep"}, **kwargs)
    assert_same(ours.reset(seed=0)[0], theirs.reset(seed=0)[0])
    for move in actions(ours, 3):
        (own, *_, info), (wanted, *_, wanted_info) = ours.step(move), theirs.step(move)
        assert_same(own, wanted)
        assert_same(list(info.get("final_obs", ())), list(wanted_info.get("final_obs", ())))


def test_a_copy_and_a_restored_env_see_the_same():
    env = started(FRUIT, **CAMERA)
    moves, snapshot, twin = actions(env, 2), env.snapshot(), copy.deepcopy(env)
    wanted = play(env, moves)
    env.restore(snapshot)
    assert_same([play(env, moves), play(twin, moves)], [wanted, wanted])
    assert not np.array_equal(wanted[0][0]["image"], wanted[1][0]["image"])


def test_warp_gives_the_same_image():
    cpu, warp = (gym.make_vec(REORIENT, 2, device=d, **CAMERA) for d in ("cpu", "warp-cpu"))
    images = [np.asarray(env.reset(seed=0)[0]["image"]).astype(int) for env in (cpu, warp)]
    assert abs(images[0] - images[1]).mean() < 0.5

"""Gymnasium's own wrappers, over one env and over a batch."""

import gymnasium as gym
import imageio.v2 as imageio
import numpy as np
import pytest
import torch
from gymnasium import wrappers
from helpers import CHIP, WALK, FailAt, actions, assert_same, play

SHORT = {"terminations": {"early": FailAt(4)}}


@pytest.fixture(params=[None, 2], ids=["single", "batch"])
def kind(request):
    """How to make an env, and the wrappers that fit it."""
    if request.param is None:
        return gym.make, wrappers
    return (lambda env_id, **kwargs: gym.make_vec(env_id, 2, **kwargs)), wrappers.vector


def test_normalisation_and_episode_statistics(kind):
    make, own = kind
    env = own.RecordEpisodeStatistics(make(WALK, **SHORT))
    env, plain = own.NormalizeReward(own.NormalizeObservation(env)), make(WALK, **SHORT)
    rows, _ = [plain.reset(seed=0)[0]], env.reset(seed=0)
    steps, (seen, *_, info) = play(plain, actions(plain, 4)), play(env, actions(plain, 4))[-1]
    rows = np.reshape(rows + [step[0] for step in steps], (-1, 96))
    speeds = rows[:, 35:64]
    wanted = (steps[-1][0][..., 35:64] - speeds.mean(0)) / speeds.std(0)
    np.testing.assert_allclose(seen[..., 35:64], wanted, atol=0.01)
    np.testing.assert_allclose(info["episode"]["r"], sum(step[1] for step in steps))


@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_numpy_to_torch(kind, env_id):
    make, own = kind
    env, plain = own.NumpyToTorch(make(env_id, **SHORT)), make(env_id, **SHORT)
    env.reset(seed=0), plain.reset(seed=0)
    for action in actions(plain, 4):
        (seen, reward, *_), wanted = env.step(torch.as_tensor(action)), plain.step(action)
    key = "pose" if env_id == CHIP else ...
    assert_same(seen[key].numpy(), wanted[0][key])
    assert_same(np.asarray(reward), wanted[1])


def test_video(kind, tmp_path):
    make, own = kind
    env = make(WALK, render_mode="rgb_array", render_size=(96, 64))
    env = own.RecordVideo(
        env, str(tmp_path / "videos"), episode_trigger=lambda _: True, video_length=5
    )
    env.reset(seed=0)
    play(env, actions(env, 6))
    env.close()
    with imageio.get_reader(next(tmp_path.rglob("*.mp4"))) as video:
        assert video.get_meta_data()["fps"] == 50
        assert video.get_data(4).std() > 10


@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_async_vector_env_equals_a_batch(env_id):
    options = {"context": "spawn"}
    workers = gym.make_vec(f"locomanip:{env_id}", 2, "async", options, max_episode_steps=3)
    batch = gym.make_vec(env_id, 2, max_episode_steps=3)
    assert_same(workers.reset(seed=0)[0], batch.reset(seed=0)[0])
    for action in actions(batch, 6):
        assert_same(workers.step(action)[:4], batch.step(action)[:4])
    workers.close()


def test_a_large_batch_draws_only_the_frames_that_are_read_and_as_the_worlds_were(monkeypatch):
    envs = gym.make_vec(WALK, 20, render_mode="rgb_array", render_size=(16, 16))
    envs.reset(seed=0)
    draw, drawn = envs.view.draw, []
    monkeypatch.setattr(envs.view, "draw", lambda world: drawn.append(world) or draw(world))
    last = envs.render()[-1]
    held = envs.render()
    assert (len(held), drawn) == (20, [19])
    envs.reset(seed=1)
    assert_same(held[19], last)
    assert (envs.render()[19] != last).any()

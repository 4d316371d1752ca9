"""Policies, experts, adapters, evaluation and training, with tensors that behave as a GPU's do."""

import numpy as np
import pytest
import torch
from helpers import REORIENT, STAND, WALK, FailAt, actions, play, started
from learning.tiny import first, train
from pretend_cuda import pretend_cuda

import locomanip
from locomanip.adapters.sb3 import Sb3VecEnv
from locomanip.policies import Expert


@pytest.fixture(autouse=True)
def _cuda():
    with pretend_cuda():
        yield


@pytest.mark.parametrize(
    "mistake",
    [
        lambda x: x.numpy(),
        lambda x: np.asarray(x[1:].sum(0)),
        lambda x: x + torch.ones(3),
        lambda x: torch.cat((x.cpu(), x)),
        lambda x: torch.ones(3)[x > 0],
        lambda x: torch.nn.Linear(3, 1)(x),
        lambda x: torch.nn.Linear(3, 1).to(x.device)(x.cpu()),
    ],
)
def test_the_stand_in_refuses_what_cuda_refuses(mistake):
    with pytest.raises((TypeError, RuntimeError), match=r"cuda:0|on cpu"):
        mistake(torch.ones(3, device="cuda"))


def test_an_expert_acts_on_a_batch():
    envs = started(REORIENT, 2, device="cuda", randomize=False, flat=False)
    expert, (observation, _) = Expert(envs), envs.reset(seed=0)
    _, reward, *_ = envs.step(expert(observation))
    assert reward.isfinite().all()


def test_snapshots_commands_and_frames():
    envs = started(WALK, 2, device="cuda", render_mode="rgb_array", render_size=(64, 48))
    envs.set_command(torch.tensor([0.5, 0.0, 0.0], device="cuda"))
    moves, snapshot = actions(envs, 2), envs.snapshot()
    first = play(envs, moves)[-1][0]
    envs.restore(snapshot)
    assert torch.equal(play(envs, moves)[-1][0], first)
    assert envs.render()[0].shape == (48, 64, 3)


def test_the_sb3_adapter_gives_numpy():
    envs = Sb3VecEnv(WALK, 2, device="cuda", randomize=False, terminations={"early": FailAt(2)})
    envs.reset()
    *arrays, infos = play(envs, actions(envs.env, 2))[-1]
    assert {type(own) for own in (*arrays, infos[0]["terminal_observation"])} == {np.ndarray}


@pytest.mark.parametrize("env_id", [WALK, REORIENT])
def test_evaluation(env_id):
    def flail(observation):
        rows = next(iter(observation.values())) if isinstance(observation, dict) else observation
        return np.ones((len(rows), size))

    size = started(env_id).action_space.shape[0]
    report = locomanip.evaluate(env_id, flail, episodes=2, env_kwargs={"device": "cuda"})
    assert report.estimates


def test_ppo_trains_resumes_and_exports():
    """FAME's recipe has the most parts: a mirror, an estimator and an earned curriculum."""
    train(first(STAND, "paper", steps=32), env_id=STAND, device="cuda")
    run = train(env_id=STAND, device="cuda", steps=64)
    assert locomanip.load_policy(run).metadata["training"]["iteration"] == 2


@pytest.mark.parametrize("env_id", [WALK, REORIENT])
def test_a_reference_policy_acts_on_a_batch(env_id):
    policy = locomanip.load_policy(env_id)
    envs = started(env_id, 2, device="cuda", randomize=False, flat=False, **policy.options)
    observation, _ = envs.reset(seed=0)
    for _ in range(2):
        action = policy(observation)
        observation, _, terminated, truncated, _ = envs.step(action)
        policy.reset(terminated | truncated)
    assert isinstance(action, np.ndarray) and action.any()

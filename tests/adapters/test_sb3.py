"""Stable-Baselines3, with and without the adapter."""

from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from helpers import CHIP, WALK, FailAt, actions, assert_same, started, tired
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    VecEnvWrapper,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

import locomanip
from locomanip.adapters.sb3 import AsymmetricPolicy, Sb3VecEnv, export
from locomanip.evaluation.agents import Agent

SMALL = {"n_steps": 8, "batch_size": 8, "n_epochs": 2, "seed": 0}


def trained(env_id, policy=AsymmetricPolicy, **kwargs):
    envs = Sb3VecEnv(env_id, 2, **kwargs)
    return PPO(policy, VecNormalize(envs, clip_obs=2.0), learning_rate=0.01, **SMALL).learn(
        32
    ), envs


@pytest.mark.parametrize(("env_id", "policy"), [(WALK, "MlpPolicy"), (CHIP, "MultiInputPolicy")])
def test_plain_ppo_trains_on_gym_make_and_is_scored(env_id, policy):
    model = PPO(policy, gym.make(env_id), **SMALL)
    before = model.policy.parameters_to_vector()
    assert (model.learn(16).policy.parameters_to_vector() != before).mean() > 0.1
    assert locomanip.evaluate(env_id, model, episodes=1).episodes == 1


@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_the_adapter_steps_as_sb3s_own_vector_of_single_envs(env_id):
    kwargs = {"max_episode_steps": 5, "terminations": {"tired": tired}, "privileged": True}
    pair = Sb3VecEnv(env_id, 3, **kwargs), DummyVecEnv([partial(gym.make, env_id, **kwargs)] * 3)
    for envs in pair:
        envs.seed(4)
    assert_same(*(dict(envs.reset()) for envs in pair))
    endings = set()
    for action in actions(pair[0].env, 20):
        (seen, *own, infos), (wanted_seen, *wanted, wanted_infos) = (e.step(action) for e in pair)
        assert_same([seen, *own, infos], [dict(wanted_seen), *wanted, wanted_infos])
        endings |= {info["TimeLimit.truncated"] for info in infos if "terminal_observation" in info}
    assert endings == {False, True}


def test_the_adapter_reaches_the_batch_and_works_on_warp(device):
    batch = Sb3VecEnv(WALK, 2, device=device, terminations={"early": FailAt(2)})
    envs = VecMonitor(batch)
    envs.env_method("set_curriculum", 0.25)
    assert envs.get_attr("curriculum", 1) == [0.25]
    with pytest.raises(ValueError, match="applies to all"):
        envs.env_method("set_command", (1, 0, 0), indices=0)
    envs.reset()
    steps = [envs.step(action) for action in actions(batch.env, 2)]
    assert steps[1][3][0]["episode"]["r"] == pytest.approx(steps[0][1][0] + steps[1][1][0])


@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_the_actor_ignores_the_critics_input_and_the_critic_the_actors(env_id):
    model, envs = trained(env_id, privileged=True)
    seen = {key: torch.tensor(own, requires_grad=True) for key, own in envs.reset().items()}
    moves, values, _ = model.policy(seen, deterministic=True)
    for output, used in (moves, set(seen) - {"critic"}), (values, {"critic"}):
        slopes = torch.autograd.grad(output.sum(), [*seen.values()], allow_unused=True)
        assert {key for key, slope in zip(seen, slopes, strict=True) if slope is not None} == used


def test_an_asymmetric_model_is_saved_and_needs_a_critic():
    model, _ = trained(WALK, privileged=True)
    model.save("model.zip")
    rows = started(WALK, 3).reset()[0]
    assert_same(*(own.predict(rows, deterministic=True) for own in (model, PPO.load("model.zip"))))
    with pytest.raises(ValueError, match="privileged=True"):
        trained(WALK)


@pytest.mark.parametrize(
    ("env_id", "policy"), [(WALK, AsymmetricPolicy), (WALK, "MlpPolicy"), (CHIP, AsymmetricPolicy)]
)
def test_export_and_evaluation_include_the_normaliser(env_id, policy):
    model, envs = trained(env_id, policy, privileged=policy is AsymmetricPolicy)
    export(model, "policy.onnx", envs)
    both, plain = (gym.make_vec(env_id, 5, privileged=p) for p in (envs.env.loop.privileged, False))
    normalized = model.get_env().normalize_obs(both.reset(seed=1)[0])
    wanted = model.predict(normalized, deterministic=True)[0]
    assert abs(wanted).max() > 0.1
    for agent in Agent("policy.onnx"), Agent(model):
        agent.start(plain, 5)
        np.testing.assert_allclose(agent(plain.reset(seed=1)[0]), wanted, atol=1e-5)


def test_sac_exports_too():
    env = gym.make(WALK)
    model = SAC("MlpPolicy", env, buffer_size=20, learning_starts=4, batch_size=4, seed=0).learn(8)
    export(model, "policy.onnx", env)
    row = env.reset(seed=0)[0]
    wanted = model.predict(row, deterministic=True)[0]
    np.testing.assert_allclose(locomanip.load_policy("policy.onnx")(row), wanted, atol=1e-5)


def test_an_actor_that_saw_the_critics_input_is_refused():
    model, envs = trained(WALK, "MultiInputPolicy", privileged=True)
    for use in (
        partial(export, model, "policy.onnx", envs),
        partial(locomanip.evaluate, WALK, model),
    ):
        with pytest.raises(ValueError, match="reads the critic's observation"):
            use()


@pytest.mark.parametrize(
    ("env_id", "policy", "wrap"),
    [
        (WALK, "MlpPolicy", lambda envs: VecFrameStack(VecNormalize(envs), 3)),
        (WALK, "MlpPolicy", lambda envs: VecNormalize(VecFrameStack(VecMonitor(envs), 2))),
        (CHIP, "MultiInputPolicy", lambda envs: VecFrameStack(envs, 2)),
    ],
)
def test_a_model_acts_as_under_its_own_wrappers_across_episodes(env_id, policy, wrap):
    kwargs = {"terminations": {"early": FailAt(2, world=1)}}
    wrapped = wrap(Sb3VecEnv(env_id, 2, **kwargs))
    model = PPO(policy, wrapped, **SMALL).learn(16)
    if normalizer := model.get_vec_normalize_env():
        normalizer.training = False
    plain, agent = gym.make_vec(env_id, 2, autoreset_mode="same_step", **kwargs), Agent(model)
    wrapped.seed(5)
    theirs, ours = wrapped.reset(), plain.reset(seed=5)[0]
    agent.start(plain, 2)
    for _ in range(5):
        action = model.predict(theirs, deterministic=True)[0]
        np.testing.assert_allclose(agent(ours), action, atol=1e-6)
        theirs, (ours, _, terminated, *_) = wrapped.step(action)[0], plain.step(action)
        agent.reset(terminated)
    with pytest.raises(ValueError, match="stacked frames"):
        export(model, "policy.onnx", wrapped)


class Doubled(VecEnvWrapper):
    def reset(self):
        return 2 * self.venv.reset()

    def step_wait(self):
        observation, *rest = self.venv.step_wait()
        return 2 * observation, *rest


@pytest.mark.parametrize(
    ("make", "saved", "message"),
    [
        (lambda: gym.wrappers.NormalizeObservation(gym.make(WALK)), False, "ObservationWrapper"),
        (lambda: gym.wrappers.RescaleAction(gym.make(WALK), -4.0, 4.0), False, "ActionWrapper"),
        (lambda: Doubled(Sb3VecEnv(WALK, 1)), False, "trained under Doubled"),
        (lambda: VecNormalize(Sb3VecEnv(WALK, 1)), True, "VecNormalize, which its file does not"),
        (lambda: VecFrameStack(Sb3VecEnv(WALK, 1), 4), True, "4 stacked frames"),
    ],
)
def test_a_wrapper_that_would_be_left_out_is_named(make, saved, message):
    model = PPO("MlpPolicy", make(), **SMALL).learn(8)
    if saved:
        model.save("model.zip")
        model = PPO.load("model.zip")
        with pytest.raises(ValueError, match="a Stable-Baselines3 model"):
            locomanip.load_policy("model.zip")
    with pytest.raises(ValueError, match=message):
        locomanip.evaluate(WALK, model, episodes=1)
    with pytest.raises(ValueError, match=message):
        export(model, "policy.onnx", gym.make(WALK))

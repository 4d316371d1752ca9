"""skrl and TorchRL, which `make test-learners` installs."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from helpers import CHIP, WALK, FailAt, actions, play

ENDINGS = {"max_episode_steps": 5, "terminations": {"early": FailAt(3, world=1)}}


@pytest.mark.parametrize("worlds", [None, 3])
@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_skrl_trains_with_the_state_in_the_critic_alone(env_id, worlds):
    pytest.importorskip("skrl")
    from skrl.agents.torch.ppo import PPO  # noqa: PLC0415
    from skrl.envs.wrappers.torch import wrap_env  # noqa: PLC0415
    from skrl.memories.torch import RandomMemory  # noqa: PLC0415
    from skrl.trainers.torch import SequentialTrainer  # noqa: PLC0415
    from skrl.utils.model_instantiators import torch as build  # noqa: PLC0415

    if worlds:
        env = wrap_env(
            gym.make_vec(env_id, worlds, autoreset_mode="same_step", flat=True, **ENDINGS)
        )
    else:
        env = wrap_env(gym.make(env_id, flat=True, max_episode_steps=5))
    spaces = {n: getattr(env, n) for n in ("observation_space", "state_space", "action_space")}
    actor, critic = (
        make(**spaces, network=[{"name": "net", "input": seen, "layers": [16]}], output=output)
        for make, seen, output in (
            (build.gaussian_model, "OBSERVATIONS", "ACTIONS"),
            (build.deterministic_model, "STATES", "ONE"),
        )
    )
    memory = RandomMemory(memory_size=16, num_envs=env.num_envs)
    agent = PPO(models={"policy": actor, "value": critic}, memory=memory, **spaces)
    SequentialTrainer(env=env, agents=agent, cfg={"timesteps": 16}).train()
    assert actor.log_std_parameter.abs().min() > 0
    assert memory.get_tensor_by_name("truncated")[4, 0]
    inputs = {name: memory.get_tensor_by_name(name)[0] for name in ("observations", "states")}
    misled = inputs | {"states": inputs["states"] + 1}
    assert torch.equal(actor.compute(inputs)[0], actor.compute(misled)[0])
    assert not torch.equal(critic.compute(inputs)[0], critic.compute(misled)[0])


@pytest.mark.parametrize("mode", [None, "disabled"])
@pytest.mark.parametrize("env_id", [WALK, CHIP])
def test_torchrl_sees_each_ending_and_its_last_observation(env_id, mode):
    envs = pytest.importorskip("torchrl.envs")
    kwargs = {"privileged": True, **ENDINGS}
    own = (
        gym.make_vec(env_id, 3, autoreset_mode=mode, **kwargs)
        if mode
        else gym.make(env_id, **kwargs)
    )
    env = envs.GymWrapper(own)
    envs.check_env_specs(env)
    twin = gym.make_vec(env_id, 3, autoreset_mode="disabled", **kwargs)
    twin.reset(seed=7), env.set_seed(7)
    twin.reset()  # As a rollout does.
    moves = actions(twin, 7)
    wanted, left = play(twin, moves[:5]), iter(torch.as_tensor(moves if mode else moves[:, 0]))
    steps = env.rollout(7, lambda td: td.set("action", next(left)), break_when_any_done=False)
    after = steps["next"].reshape(-1, 7)
    assert after["truncated"][0, :, 0].tolist() == [step == 4 for step in range(7)]
    np.testing.assert_allclose(after["critic"][0, 4], wanted[4][0]["critic"][0])
    if mode:
        assert after["terminated"][1, :, 0].tolist() == [step in (2, 5) for step in range(7)]
        np.testing.assert_allclose(after["critic"][1, 2], wanted[2][0]["critic"][1])


def test_torchrls_ppo_keeps_the_critics_input_from_the_actor():
    envs = pytest.importorskip("torchrl.envs")
    from tensordict.nn import NormalParamExtractor, TensorDictModule  # noqa: PLC0415
    from torchrl import modules, objectives  # noqa: PLC0415

    env = envs.GymWrapper(
        gym.make_vec(WALK, 3, privileged=True, autoreset_mode="disabled", **ENDINGS)
    )
    network = torch.nn.Sequential(torch.nn.Linear(96, 58), NormalParamExtractor())
    actor = modules.ProbabilisticActor(
        TensorDictModule(network, ["actor"], ["loc", "scale"]),
        ["loc", "scale"],
        distribution_class=modules.TanhNormal,
        return_log_prob=True,
    )
    loss = objectives.ClipPPOLoss(actor, modules.ValueOperator(torch.nn.Linear(111, 1), ["critic"]))
    with torch.no_grad():
        steps = env.rollout(8, actor, break_when_any_done=False)
    parts = loss(steps)
    (parts["loss_objective"] + parts["loss_critic"]).backward()
    assert all(weights.grad.abs().sum() > 0 for weights in loss.parameters())
    misled = steps.clone().set("critic", steps["critic"] + 1)
    assert torch.equal(actor(misled)["loc"], actor(steps)["loc"])

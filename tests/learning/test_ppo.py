"""The reference trainer and the rsl_rl adapter."""

import dataclasses
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from examples.ppo import checkpoint
from examples.ppo.env import make_env
from examples.ppo.recipes import RECIPES
from helpers import SEATED, WALK, assert_same
from rsl_rl.extensions import Symmetry
from rsl_rl.runners import OnPolicyRunner
from rsl_rl.storage import RolloutStorage
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import locomanip
from locomanip.adapters.rsl_rl import RslRlVecEnv, augment_with_mirror
from locomanip.learning.ppo.algorithm import make_algorithm
from locomanip.learning.ppo.learner import train
from locomanip.learning.ppo.settings import Config
from locomanip.learning.soap import Soap

ROOT = Path(__file__).parents[1]
PATHS = os.pathsep.join((str(ROOT), str(Path(locomanip.__file__).parents[1])))
SIZE = {"worlds": 4, "horizon": 8, "steps": 96, "epochs": 1, "minibatches": 2}
TINY = Config(device="cpu", out=Path("run"), actor=(16,), critic=(16,), **SIZE)
TINY_ARGS = shlex.split(
    "paper --device cpu --out run --actor 16 --critic 16 --worlds 4 --horizon 8"
)


def tiny(**changes):
    return dataclasses.replace(TINY, **changes)


def loaded(config):
    env = make_env(config, "cpu")
    algorithm = make_algorithm(config, env, None)
    checkpoint.resume(algorithm, config)
    return env, algorithm


def scalars(tag):
    events = EventAccumulator("run").Reload()
    return [event.value for event in events.Scalars(tag)] if tag else events.Tags()["scalars"]


@pytest.mark.parametrize("changes", [{}, {"env_id": WALK, "device": "warp-cpu", "symmetry": False}])
def test_the_export_matches_the_actor_which_ignores_the_critic_group(changes):
    config = tiny(**changes)
    train(config)
    env, algorithm = loaded(config)
    observation, policy = env.get_observations(), locomanip.load_policy("run/policy.onnx")
    assert algorithm.actor.obs_normalizer.mean.abs().max() > 0.5
    observation["critic"] = torch.randn_like(observation["critic"])
    wanted = (0.25 * algorithm.actor(observation)).clip(-1, 1).detach()
    np.testing.assert_allclose(policy(observation["actor"].numpy()), wanted, atol=1e-5)
    assert policy.metadata["training"]["steps"] == 96
    assert str(ROOT).encode() not in policy.path.read_bytes()
    logged = {tag.removeprefix("reward/") for tag in scalars("") if tag.startswith("reward/")}
    assert logged == set(locomanip.task_of(config.env_id).rewards) - {"foot_slip"}
    assert ("loss/symmetry" in scalars("")) is config.symmetry


def test_a_resumed_run_keeps_its_curriculum_optimiser_and_normaliser():
    config = tiny(curriculum_share=0.5, foot_slip=True, optimizer="soap")
    train(config)
    progress = train(dataclasses.replace(config, steps=224))
    assert scalars("run/curriculum") == [0, 0, 1, 1, 1, 1, 1]
    assert "reward/foot_slip" in scalars("")
    assert [stage["from_step"] for stage in progress.stages] == [0, 96]
    _, algorithm = loaded(dataclasses.replace(config, steps=224))
    assert algorithm.actor.obs_normalizer.count == 224
    assert {state["count"] for state in algorithm.optimizer.state.values()} == {7 * 2}
    with pytest.raises(ValueError, match=r"holds a run with env_id=G1Seated-v0"):
        train(dataclasses.replace(config, env_id=WALK))


def test_a_failed_write_leaves_the_last_checkpoint(monkeypatch):
    train(tiny(steps=32))
    before = Path("run/checkpoint.pt").read_bytes()
    monkeypatch.setattr(torch, "save", lambda _, file: (file.write(b"half"), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        train(tiny(steps=64))
    assert Path("run/checkpoint.pt").read_bytes() == before


def test_a_new_run_does_not_replace_a_policy():
    Path("run").mkdir()
    Path("run/policy.onnx").write_text("mine")
    with pytest.raises(FileExistsError, match="Choose another --out"):
        train(TINY)
    assert Path("run/policy.onnx").read_text() == "mine"


def test_a_checkpoint_cannot_run_code():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    Path("run").mkdir()
    torch.save({"version": 1, "progress": Payload()}, "run/checkpoint.pt")
    with pytest.raises(ValueError, match="is damaged, or is not a checkpoint"):
        train(TINY)
    assert not Path("ran").exists()


def test_fine_tuning_starts_from_the_reference_and_warms_up_the_critic_first():
    config = dataclasses.replace(RECIPES["cpu"][1], out=Path("run"), init=SEATED, **SIZE)
    progress = train(config)
    tuned, reference = map(locomanip.load_policy, ("run/policy.onnx", SEATED))
    observation = make_env(config, "cpu").get_observations()["actor"].numpy()
    np.testing.assert_allclose(tuned(observation), reference(observation), atol=1e-5)
    assert progress.parent["steps"] == reference.metadata["training"]["steps"]
    assert progress.curriculum == 1
    train(dataclasses.replace(config, steps=128, critic_warmup=3))
    assert not np.allclose(
        locomanip.load_policy("run/policy.onnx")(observation), tuned(observation)
    )
    with pytest.raises(ValueError, match=r"To fine-tune G1Seated-v0, pass --actor \d+"):
        train(tiny(init=SEATED, out=Path("other")))


def test_torchrun_trains_one_policy_in_two_processes_at_one_level():
    """The first process alone would earn the next level, and the second alone would not."""
    Path("ranks.py").write_text("""
import os, pathlib, runpy
from examples.ppo import curriculum, train

rank, collect, run = int(os.environ["RANK"]), train._collect, train.train
train._collect = lambda *args: collect(*args) | {"reward/linear_tracking": (90.0, 0.0)[rank]}
train.train = lambda config: pathlib.Path(f"level{rank}").write_text(str(run(config).curriculum))
curriculum.CHECK_EVERY = 8
runpy.run_module("examples.ppo", run_name="__main__")
""")
    launch = (
        "--nproc-per-node 2 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1"
    )
    command = [sys.executable, "-m", "torch.distributed.run", *launch.split(), "ranks.py"]
    options = [*TINY_ARGS, "--steps", "128", "--curriculum-term", "linear_tracking"]
    variables = os.environ | {"PYTHONPATH": PATHS, "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*command, *options], check=True, env=variables, timeout=300)
    training = locomanip.load_policy("run/policy.onnx").metadata["training"]
    assert (training["iteration"], training["normalizer_count"]) == (2, 128)
    assert [Path(f"level{rank}").read_text() for rank in (0, 1)] == ["0.1", "0.1"]


def test_tied_networks_stay_symmetric_while_they_learn():
    config = tiny(tied=True, optimizer="soap", actor=(16, 9))
    train(config)
    env, algorithm = loaded(config)
    both, _ = augment_with_mirror(env, env.get_observations())
    (action, of_mirror), values = algorithm.actor(both).split(4), algorithm.critic(both).split(4)
    assert action.abs().max() > 0.01
    torch.testing.assert_close(of_mirror, env.mirrored("action", action))
    torch.testing.assert_close(*values)


def test_the_one_pass_mirror_loss_is_rsl_rls():
    env = make_env(TINY, "cpu")
    algorithm = make_algorithm(TINY, env, None)
    batch = RolloutStorage.Batch(observations=augment_with_mirror(env, env.get_observations())[0])
    algorithm.actor(batch.observations, stochastic_output=True)
    stock = Symmetry(env, augment_with_mirror, use_data_augmentation=True, use_mirror_loss=True)
    ours, theirs = (s.compute_loss(algorithm.actor, batch, 4) for s in (algorithm.symmetry, stock))
    assert ours.item() == pytest.approx(theirs.item())
    assert ours > 0


@torch.no_grad()
def test_a_time_out_is_valued_from_the_final_observation():
    env = RslRlVecEnv(SEATED, 4, seed=0, max_episode_steps=1)
    algorithm = make_algorithm(TINY, env, None)
    observation, reward, dones, extras = env.step(algorithm.act(env.get_observations()))
    algorithm.process_env_step(observation, reward, dones, extras)
    wanted = reward[:, None] + 0.99 * algorithm.critic(extras["final_obs"])
    assert_same(algorithm.storage.rewards[0].numpy(), wanted.numpy())


def test_soap_solves_an_ill_conditioned_regression_that_adam_does_not():
    torch.manual_seed(0)
    inputs = (
        torch.randn(256, 12) * torch.logspace(-2, 0, 12) @ torch.linalg.qr(torch.randn(12, 12))[0]
    )
    targets, losses = inputs @ torch.randn(12, 4), []
    for optimizer_type in (Soap, torch.optim.Adam):
        weights = torch.zeros(12, 4, requires_grad=True)
        optimizer = optimizer_type([weights], lr=0.03)
        for _ in range(300):
            optimizer.zero_grad()
            (loss := (inputs @ weights - targets).square().mean()).backward()
            optimizer.step()
        losses.append(loss.item())
    assert losses[0] < losses[1] / 5


def test_rsl_rls_own_runner_learns_through_the_adapter():
    model = {"class_name": "MLPModel", "hidden_dims": [8]}
    symmetry = {"data_augmentation_func": augment_with_mirror, "use_data_augmentation": True}
    settings = {
        "num_steps_per_env": 4,
        "save_interval": 100,
        "obs_groups": {"actor": ["actor"], "critic": ["critic"]},
        "algorithm": {"class_name": "PPO", "symmetry_cfg": symmetry, "rnd_cfg": None},
        "actor": model | {"distribution_cfg": {"class_name": "GaussianDistribution"}},
        "critic": model,
    }
    env = RslRlVecEnv(SEATED, 4, seed=0, action_scale=0.25)
    runner = OnPolicyRunner(env, settings, log_dir="run")
    before = runner.alg.actor.mlp[0].weight.clone()
    runner.learn(2, init_at_random_ep_len=True)
    assert not torch.equal(runner.alg.actor.mlp[0].weight, before)
    assert env.episode_length_buf.max() > 8


@torch.no_grad()
def test_a_new_command_is_valued_as_if_the_old_one_went_on():
    config = tiny(cut_at_commands=True)
    env = make_env(config, "cpu")
    algorithm, commands = make_algorithm(config, env, None), np.zeros((4, 3))
    env.env.set_command(commands)
    env.reset(0)
    commands[1, 0] = 0.5
    env.env.set_command(commands)
    observation, reward, dones, extras = env.step(algorithm.act(env.get_observations()))
    algorithm.process_env_step(observation, reward, dones, extras)
    assert observation["critic"][1, 93] == 0.5
    unchanged = observation.clone()
    unchanged["critic"][1, 93] = 0
    reward[1] += 0.99 * algorithm.critic(unchanged)[1, 0]
    assert algorithm.storage.dones[0, :, 0].tolist() == [0, 1, 0, 0]
    torch.testing.assert_close(algorithm.storage.rewards[0, :, 0], reward)


def test_training_can_be_harder_than_the_task_and_leaves_the_task_alone():
    config = tiny(failure_cost=7.0, command_seconds=(1.0, 2.0), start_spread=2.0)
    env = make_env(config, "cpu")
    for task, seconds, distance in (
        (env.env.loop.task, (1.0, 2.0), 0.1),
        (locomanip.task_of(SEATED), (3.0, 8.0), 0.05),
    ):
        assert task.commands["velocity"].seconds == seconds
        assert {**task.events, **task.randomization}["chair_pose"].distance == distance
    env.env.loop.state.qpos[0, 2:7] = 2, 0, 1, 0, 0  # Upside down.
    paid = env.step(torch.zeros(4, 29))[3]["log"]["reward/failure"]
    assert paid.tolist() == pytest.approx([-7, 0, 0, 0])

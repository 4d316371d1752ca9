"""PPO."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import ROOT, SEATED, STAND, WALK, assert_same
from learning.tiny import PATHS, SIZE, TINY, first, loaded, new, scalars, stored, train
from rsl_rl.extensions import Symmetry
from rsl_rl.storage import RolloutStorage

import locomanip
from locomanip.adapters.rsl_rl import augment_with_mirror


@pytest.mark.parametrize(
    ("env_id", "device", "symmetry"), [(SEATED, "cpu", "mirrored"), (WALK, "warp-cpu", "none")]
)
def test_the_export_matches_the_actor_which_ignores_the_critic_group(env_id, device, symmetry):
    run = train(TINY.but(symmetry=symmetry), env_id=env_id, device=device)
    learner, policy = loaded(), locomanip.load_policy(run)
    observation, actor = learner.env.begin(), learner.algorithm.actor
    assert actor.obs_normalizer.mean.abs().max() > 0.5
    observation["critic"] = torch.randn_like(observation["critic"])
    wanted = (0.25 * actor(observation)).clip(-1, 1).detach()
    np.testing.assert_allclose(policy(observation["actor"].numpy()), wanted, atol=1e-5)
    assert policy.metadata["training"]["steps"] == 96
    assert str(ROOT).encode() not in policy.path.read_bytes()
    logged = {tag.removeprefix("reward/") for tag in scalars("") if tag.startswith("reward/")}
    assert logged == set(locomanip.task_of(env_id).rewards)
    assert ("loss/symmetry" in scalars("")) is (symmetry == "mirrored")


def test_a_resumed_run_keeps_its_curriculum_optimiser_and_normaliser(no_exports):
    train(TINY.but(curriculum_share=0.5, optimizer="soap"))
    train(steps=224)
    assert scalars("run/curriculum") == [0, 0, 1, 1, 1, 1, 1]
    algorithm = loaded().algorithm
    assert algorithm.actor.obs_normalizer.count == 224
    assert {state["count"] for state in algorithm.optimizer.state.values()} == {7 * 2}


def test_fine_tuning_starts_from_the_reference_and_warms_up_the_critic_first():
    run = train(init=SEATED, steps=96, settings=SIZE | {"critic_warmup": 3})
    tuned, reference = map(locomanip.load_policy, (run, SEATED))
    observation = new(TINY).env.begin()["actor"].numpy()
    np.testing.assert_allclose(tuned(observation), reference(observation), atol=1e-5)
    assert tuned.metadata["training"]["parent"] == reference.metadata["training"]
    assert scalars("run/curriculum") == [1, 1, 1]
    assert not np.allclose(locomanip.load_policy(train(steps=128))(observation), tuned(observation))
    with pytest.raises(ValueError, match=r"the recipe needs actor=\(256, 128\), activation=swish"):
        train(TINY, init=SEATED, out="other")
    with pytest.raises(ValueError, match=f"is a policy for {WALK}"):
        train(init=WALK, out="other")


def test_torchrun_trains_one_policy_in_two_processes_at_one_level():
    """The first process alone would earn the next level, and the second alone would not."""
    Path("ranks.py").write_text("""
import os, pathlib
from locomanip.cli.main import main
from locomanip.learning.ppo import curriculum
from locomanip.learning.ppo.learner import PpoLearner as Own

rank, collect = int(os.environ["RANK"]), Own.collect
Own.collect = lambda own: collect(own) | {"reward/linear_tracking": (90.0, 0.0)[rank]}
Own.close = lambda own: pathlib.Path(f"level{rank}").write_text(str(own.course.level))
Own.export = lambda own, path, training: path.touch()
curriculum.CHECK_EVERY = 8
main()
""")
    launch = (
        "--nproc-per-node 2 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1"
    )
    command = [sys.executable, "-m", "torch.distributed.run", *launch.split(), "ranks.py"]
    options = (
        f"train {SEATED} --recipe paper --out run --steps 128 --episodes 0 "
        "--set actor=16, critic=16, worlds=4 horizon=8 curriculum_term=linear_tracking"
    )
    variables = os.environ | {"PYTHONPATH": PATHS, "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*command, *options.split()], check=True, env=variables, timeout=300)
    run = stored()
    assert (run.iteration, run.state["actor_state_dict"]["obs_normalizer.count"]) == (2, 128)
    assert [Path(f"level{rank}").read_text() for rank in (0, 1)] == ["0.1", "0.1"]


def test_tied_networks_stay_symmetric_while_they_learn(no_exports):
    train(TINY.but(symmetry="tied", optimizer="soap", actor=(16, 9)))
    env, algorithm = (learner := loaded()).env, learner.algorithm
    both, _ = augment_with_mirror(env, env.begin())
    (action, of_mirror), values = algorithm.actor(both).split(4), algorithm.critic(both).split(4)
    assert action.abs().max() > 0.01
    torch.testing.assert_close(of_mirror, env.mirrored("action", action))
    torch.testing.assert_close(*values)


def test_the_one_pass_mirror_loss_is_rsl_rls():
    env, algorithm = (learner := new(TINY)).env, learner.algorithm
    batch = RolloutStorage.Batch(observations=augment_with_mirror(env, env.begin())[0])
    algorithm.actor(batch.observations, stochastic_output=True)
    stock = Symmetry(env, augment_with_mirror, use_data_augmentation=True, use_mirror_loss=True)
    ours, theirs = (s.compute_loss(algorithm.actor, batch, 4) for s in (algorithm.symmetry, stock))
    assert ours.item() == pytest.approx(theirs.item())
    assert ours > 0


@torch.no_grad()
def test_a_time_out_is_valued_from_the_final_observation():
    env, algorithm = (learner := new(TINY.but({"max_episode_steps": 1}))).env, learner.algorithm
    observation, reward, dones, extras = env.step(algorithm.act(env.begin()))
    algorithm.process_env_step(observation, reward, dones, extras)
    wanted = reward[:, None] + 0.99 * algorithm.critic(extras["final_obs"])
    assert_same(algorithm.storage.rewards[0].numpy(), wanted.numpy())


@torch.no_grad()
def test_a_new_command_is_valued_as_if_the_old_one_went_on():
    env, algorithm = (learner := new(TINY.but(cut_at_commands=True))).env, learner.algorithm
    env.env.set_command(commands := np.zeros((4, 3)))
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


def test_the_command_is_found_by_its_type_whatever_its_name():
    task = locomanip.task_of(WALK)
    terms = {{"command": "goal"}.get(n, n): own for n, own in task.critic_observations.items()}
    locomanip.register("Own-v0", replace(task, critic_observations=terms), max_episode_steps=9)
    learner = new(TINY.but(cut_at_commands=True), "Own-v0")
    assert learner.algorithm.command == learner.env.env.layout["critic"]["goal"]


def test_a_new_learning_rate_reaches_every_optimiser_and_an_old_one_keeps_adapting(no_exports):
    def rates():
        state = stored().state
        actor, critic = state["optimizer_state_dict"]["param_groups"]
        return actor["lr"], critic["fixed_lr"], state["internal_model"][1]["param_groups"][0]["lr"]

    start = first(
        STAND, steps=32, kl=1e6, learning_rate=1e-4
    )  # So the adaptive rate can only rise.
    train(start, env_id=STAND)
    factor = rates()[0] / 1e-4
    train(start, start.then(32), env_id=STAND)
    assert rates()[0] > factor * 1.2e-4
    train(start, start.then(32), start.then(32, learning_rate=2e-5), env_id=STAND)
    assert rates()[0] <= 2e-5 * 1.5**2 * 1.001
    assert rates()[1:] == (2e-5, 2e-5)


@pytest.mark.parametrize("env_id", [WALK, STAND])
def test_smoothness_and_centring_add_the_gradient_of_their_loss(env_id):
    learner = new(TINY.but(smoothness=0.3, centring=0.2), env_id)
    actor, action = learner.algorithm.actor, torch.rand(4, learner.env.num_actions) - 0.5
    learner.env.begin()
    observation, weights = learner.env.step(action)[0], actor.mlp[0].weight
    mean = actor(observation)
    loss = (0.3 * (mean - action) ** 2 + 0.2 * mean**2).sum(-1).mean()
    with learner.algorithm.restraint.on(actor):
        actor(observation, stochastic_output=True)
    got, wanted = (torch.autograd.grad(own, weights) for own in (0 * actor.output_mean.sum(), loss))
    torch.testing.assert_close(got, wanted)

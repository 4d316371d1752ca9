"""Checkpoints that release 0.5.1 wrote. All but the G1's have their optimisers' moments cut out."""

import shutil
from pathlib import Path

import pytest
import torch
from helpers import DATA, GO2, INSERT, SEATED, STAND, WALK
from learning.tiny import loaded, stored, train

import locomanip


def old_run(name):
    Path("run").mkdir()
    return torch.load(shutil.copy(DATA / f"checkpoint-1-{name}.pt", "run/checkpoint.pt"))


def assert_has(state, old, *parts):
    for part in parts:
        torch.testing.assert_close(state[part], old[part], rtol=0, atol=0)


def test_ppo_goes_on_with_its_weights_optimiser_and_rewards():
    old = old_run("walk")
    state, task = (learner := loaded()).state_dict(), learner.env.env.loop.task
    assert_has(state, old, "actor_state_dict", "critic_state_dict")
    assert_has(state["optimizer_state_dict"], old["optimizer_state_dict"], "state")
    assert (task.rewards["striding"].weight, task.commands["velocity"].standing) == (2, 0.3)
    assert "foot_slip" not in task.rewards

    assert train(env_id=WALK).steps == 64  # It had finished, and only lacked its policy.
    training = locomanip.load_policy(train(env_id=WALK, steps=96)).metadata["training"]
    assert (training["iteration"], training["normalizer_count"]) == (3, 96)
    assert torch.load("run/checkpoint.pt")["version"] == 2


def test_the_h1_2s_options_become_changes_to_the_task(no_exports):
    old = old_run("stand")
    task = (learner := loaded()).env.env.loop.task
    assert_has(learner.state_dict(), old, "actor_state_dict", "critic_state_dict")
    weights = [task.rewards[name].weight for name in ("marching", "missed_step", "failure")]
    assert weights == [1, -1, -2]
    assert (task.terminations["toppling"].limit, task.commands["force"].chance) == (0.35, 0.3)
    assert task.events["push"].event.speed == pytest.approx(0.15)
    assert train(env_id=STAND, steps=96).steps == 96


def test_the_go2s_drills_and_episodes_do_too(no_exports):
    old_run("go2")
    env = loaded().env.env
    assert (env.loop.task.commands["gripper"].share, env.max_episode_steps) == (0.5, 1000)
    assert train(env_id=GO2, steps=96).steps == 96


def test_the_model_based_learner_keeps_its_real_steps_and_needs_no_first_policy():
    old = old_run("model-based")
    assert_has(loaded().state_dict(), old, "actor", "mean_actor", "dynamics", "steps")
    training = locomanip.load_policy(train(env_id=SEATED, steps=168)).metadata["training"]
    assert (len(stored().state["steps"]), training["parent"]["trainer"]) == (168, "examples/ppo")


def test_a_planner_goes_on_with_its_dataset_and_no_other(dataset, no_exports):
    old = old_run("planner")
    old["progress"]["settings"] |= {"dataset": str(dataset.storage.data_path), "samples": 1}
    torch.save(old, "run/checkpoint.pt")
    with pytest.raises(ValueError, match="demonstrations have changed"):
        train(env_id=INSERT, steps=6)
    old["progress"]["settings"]["samples"] = dataset.total_steps  # Another CPU's may differ.
    torch.save(old, "run/checkpoint.pt")
    assert train(env_id=INSERT).steps == 4
    assert_has(stored().state, old, "model", "average")
    assert train(env_id=INSERT, steps=6).steps == 6

"""Entries, and what a variant inherits."""

import copy
import pickle
from dataclasses import replace

import gymnasium as gym
import numpy as np
import onnx
import pytest
from gymnasium.envs.registration import EnvSpec
from helpers import CHIP, GO2, IDS, SEATED, STAND, WALK, run_python

import locomanip
from locomanip.core import Reward
from locomanip.core.registry import FORMER_NAMES, entry_of
from locomanip.evaluation import Estimate, Protocol, protocols_of
from locomanip.policies import Expert, save_policy


def variant(parent, **changes):
    task = replace(locomanip.task_of(parent), **changes)
    return locomanip.register("Own-v0", task, max_episode_steps=20).id


@pytest.mark.parametrize("parent", [SEATED, STAND, GO2, CHIP])
def test_a_variant_has_its_parents_protocols_and_none_of_the_papers_figures(parent):
    protocols = protocols_of(variant(parent))
    assert list(protocols) == list(protocols_of(parent))
    assert not any(own.paper for own in protocols.values())


def test_a_variant_loses_the_protocols_that_no_longer_fit():
    assert list(protocols_of(variant(WALK, commands={}))) == ["returns", "robustness"]


def test_a_variant_keeps_its_parents_expert():
    envs = [gym.make(own) for own in (variant(CHIP), CHIP)]
    np.testing.assert_array_equal(*(Expert(env)(env.reset(seed=0)[0]) for env in envs))


def test_returns_are_what_a_plain_loop_adds_up():
    rewards = {"clock": Reward(lambda state: 1.0 * state.steps, 50.0)}
    ends = {"early": lambda state: (state.steps == 4) & (state.xp.arange(state.num_worlds) == 0)}
    env_id = variant(WALK, rewards=rewards, terminations=ends)
    report = locomanip.evaluate(
        env_id, lambda rows: rows[:, :29] * 0, protocol="returns", episodes=4
    )
    wanted = {"return": (10 + 3 * 210) / 4, "length": (4 + 3 * 20) / 4, "failure_rate": 0.25}
    assert report.metrics == pytest.approx(wanted)
    assert all(low < wanted[name] < high for name, (low, high) in report.intervals.items())
    with pytest.raises(ValueError, match=r"\['rewards'\] would change the protocol"):
        locomanip.evaluate(WALK, protocol="returns", env_kwargs={"rewards": {"posture": None}})


def test_a_task_brings_its_own_protocol_and_reference(tmp_path):
    def height(trial, episodes=2):
        means = trial.run(episodes, {"z": lambda state: state.qpos[:, 2]})
        return {"episodes": episodes, "estimates": {"height": Estimate.of_mean(means["z"])}}

    model = onnx.load(locomanip.load_policy(WALK).path)
    own = {"protocols": {"height": Protocol(height)}, "reference": tmp_path}
    locomanip.register("Own-v0", locomanip.task_of(WALK), max_episode_steps=20, **own)
    save_policy(tmp_path / "Own-v0.onnx", model, gym.make("Own-v0"), training={})
    assert locomanip.evaluate("Own-v0").metrics["height"] == pytest.approx(0.75, abs=0.05)


def test_an_entry_travels_with_its_spec():
    spec = gym.spec(variant(WALK, max_contacts=7))
    assert copy.deepcopy(spec).kwargs["task"].entry is entry_of("Own-v0")
    assert pickle.loads(pickle.dumps(spec)).kwargs["task"].entry.task.max_contacts == 7


def test_a_spec_that_an_earlier_release_stored_makes_its_env():
    assert set(FORMER_NAMES.values()) <= set(IDS)
    name = "locomanip.envs.by_touch.chip:TASK"
    text = gym.spec(CHIP).to_json().replace(f'"task": "{CHIP}"', f'"task": "{name}"')
    assert (spec := EnvSpec.from_json(text)).kwargs["task"] == name
    assert gym.make(spec).unwrapped.loop.task.origin == CHIP


def test_importing_the_package_loads_no_task():
    program = "import sys, locomanip; print(*(n for n in sys.modules if 'locomanip.tasks.' in n))"
    assert all(name.count(".") == 2 for name in run_python(program).stdout.split())

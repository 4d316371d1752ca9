"""`locomanip.testing` on users' tasks: it passes sound ones, and names what is wrong in others."""

import sys
from dataclasses import replace
from importlib import import_module
from itertools import count

import numpy as np
import pytest

import locomanip
from locomanip.cli.main import main
from locomanip.core import Observation, Reward
from locomanip.testing import CHECKS, check, outcomes

MINE = "Mine-v0"
calls = count()


@pytest.fixture
def pup():
    return import_module("examples.own_robot").TASK


def register(task, group, term):
    entry = {"observations": Observation(term), "rewards": Reward(term, 1.0)}.get(group, term)
    changed = replace(task, **{group: {**getattr(task, group), "mine": entry}})
    locomanip.register(MINE, changed, max_episode_steps=100)


@pytest.mark.parametrize(
    ("module", "env_id"), [("new_task", "G1Squat-v0"), ("own_robot", "Pup-v0")]
)
def test_the_examples_keep_the_contract(module, env_id, capsys, monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, f"examples.{module}", raising=False)  # To register it again.
    main(["check", f"examples.{module}:{env_id}"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[: len(CHECKS)] == [f"passed   {name}" for name in CHECKS]
    assert not list(tmp_path.iterdir())


def counting(state):
    return state.steps * 0 + next(calls)


def scaling_in_place(state):
    speeds = state.qvel[:, :3]
    speeds *= 0.5
    return speeds


def unseeded(state, mask):
    state.qvel[mask, 0] = np.random.default_rng().normal()


def centred(state):
    return state.qvel[:, 0] - state.qvel[:, 0].mean()


def unmasked(state, mask):
    state.qvel[:, 0] = 0.1


def accumulating(state, mask):
    state.field("geom_friction")[mask] *= 1.01


def by_the_clock(state):
    return state.steps * 0 + state.physics.host(0)[1].time


def dead(state):
    return state.steps * 0


def reading_the_device(state):
    return state.qvel[:, 0] * float(state.qvel[0, 1] > 0)


def numpy_only(state):
    return state.qvel[:, 0].astype(float)


def other_on_warp(state):
    return state.qvel[:, 0] + (state.xp is np)


@pytest.mark.parametrize(
    ("group", "term", "name", "cause"),
    [
        ("rewards", counting, "a used env", "Step 1 differs in reward 'mine'.*state.memory"),
        ("observations", counting, "copies", "goes another way.*observation 'mine'"),
        ("observations", scaling_in_place, "only read", "observation 'mine' writes to qvel"),
        ("observations", scaling_in_place, "depends on another", "A step changes without"),
        ("events", unseeded, "a used env", "It does without the event 'mine'.*state.uniform"),
        ("rewards", centred, "its seed alone", "mix the rows.*reward 'mine'"),
        ("events", unmasked, "resetting one world", "keep to its mask"),
        ("events", accumulating, "drift", "builds on the last.*geom_friction"),
        ("observations", by_the_clock, "clock", "data.time.*observation 'mine'"),
        ("observations", dead, "constant", "never changed: observation 'mine'"),
        ("rewards", lambda state: state.steps * 0, "copies", "lambda.*at the top of a module"),
        ("rewards", reading_the_device, "captured", "'mine' cannot be captured.*reads values"),
        ("rewards", numpy_only, "agree", "reward 'mine' does not work.*astype"),
        ("observations", other_on_warp, "agree", "differ in observation 'mine' by 1"),
    ],
)
def test_a_fault_fails_and_is_named(pup, group, term, name, cause):
    register(pup, group, term)
    with pytest.raises(AssertionError, match=cause):
        check(MINE, only=[name], skip=["warp: copies"])


def test_a_check_that_cannot_run_says_why(pup, monkeypatch):
    locomanip.register(MINE, replace(pup, randomization={}), max_episode_steps=100)
    monkeypatch.delitem(sys.modules, "locomanip.physics.gpu", raising=False)
    monkeypatch.setitem(sys.modules, "mujoco_warp", None)
    on_cpu, on_warp = outcomes(MINE, only=["draws a new model"])
    assert on_cpu.status == on_warp.status == "skipped"
    assert "draws no field" in on_cpu.reason
    assert "`gpu` extra" in on_warp.reason


def test_the_command_goes_on_after_a_failure_and_ends_with_status_1(pup, capsys):
    register(pup, "observations", dead)
    with pytest.raises(SystemExit, match=r"^1$"):
        main(["check", MINE, "--only", "constant", "layout", "agree", "--skip", "warp"])
    assert capsys.readouterr().out.endswith(f"{MINE}: 1 failed, 1 passed, 1 skipped\n")


def test_bad_input_is_refused_before_any_check(pup, capsys):
    with pytest.raises(ValueError, match="There is no task 'Nobody-v0'"):
        check("Nobody-v0")
    with pytest.raises(ValueError, match="No check has 'wurp' in its name"):
        check("G1Walk-v0", skip=["wurp"])
    register(pup, "rewards", lambda state: state.commands["height"])
    with pytest.raises(ValueError, match="reward 'mine' does not work"):
        check(MINE)
    assert not capsys.readouterr().out

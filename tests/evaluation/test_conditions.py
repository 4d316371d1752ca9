"""Conditions, against what MuJoCo then does, and the protocol that sweeps them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import CHIP, GO2, SEATED, STAND, WALK, assert_same

import locomanip
from locomanip.cli.main import main
from locomanip.evaluation import Trial
from locomanip.evaluation.conditions import CONDITIONS
from locomanip.sensors.joints import joint_torque


def made(env_id, worlds=1, protocol=None, **conditions):
    trial = Trial(env_id, None, 0, {}, conditions=conditions)
    env = trial.make(worlds, **{"randomize": False} if protocol is None else protocol)
    env.reset(seed=0)
    return env


def torques(env, action, steps=1):
    """(physics steps, joints) of the first world."""
    rows = []
    for _ in range(steps):
        env.step(np.full(env.action_space.shape, action))
        rows.append(joint_torque(env.loop.state, substeps=True)[0].copy())
    return np.concatenate(rows)


MEASURED = {"critic_observations": {"torque": joint_torque}, "randomize": False}


@pytest.mark.parametrize(
    ("env_id", "conditions", "steps"),
    [
        (WALK, {"delay": 0.0}, 0),
        (WALK, {"delay": 0.02}, 4),
        (WALK, {"delay": 0.012}, 3),
        (WALK, {"delay": 0.02, "timestep": 0.0025}, 8),
        (STAND, {"delay": 0.01}, 2),
    ],
)
def test_targets_arrive_as_late_as_the_delay_says_whatever_the_task_draws(
    env_id, conditions, steps
):
    protocol = MEASURED | {"randomize": True}
    still, moved = (torques(made(env_id, 1, protocol, **conditions), own, 2) for own in (0.0, 0.1))
    assert (still != moved).any(1).argmax() == steps


def test_kp_and_strength_scale_the_torque_from_rest():
    def first(action, **conditions):
        return torques(made(WALK, 1, MEASURED, **conditions), action)[0]

    np.testing.assert_allclose(first(0.1, kp=0.8), 0.8 * first(0.1), rtol=1e-6)
    np.testing.assert_allclose(first(1.0, strength=0.5), 0.5 * first(1.0), rtol=1e-3)
    np.testing.assert_allclose(first(0.1, strength=0.5), first(0.1))


def test_kd_scales_the_torque_against_a_speed():
    def braking(**conditions):
        env = made(WALK, 1, MEASURED, **conditions)
        env.loop.state.qvel[:, 6:] = 1.0
        return torques(env, 0.0)[0]

    np.testing.assert_allclose(braking(kd=2.0), 2 * braking(), rtol=1e-6)


def test_the_payload_adds_to_the_robots_mass():
    def weight(**conditions):
        env = made(WALK, 1, {"randomize": False}, **conditions)
        return env.loop.physics.host(0)[0].body("pelvis").subtreemass[0]

    assert weight(payload=5.0) - weight() == pytest.approx(5.0)


def test_friction_scales_each_episodes_own_draw_once():
    def drawn(**conditions):
        env = made(WALK, 2, {}, **conditions)
        env.reset()
        return env.loop.state.field("geom_friction")[..., 0]

    np.testing.assert_allclose(drawn(friction=0.5), 0.5 * drawn())


def test_pushes_take_the_place_of_the_tasks_even_where_a_protocol_drops_them():
    env = made(STAND, 16, {"randomize": False, "terminations": {"tilt": None}}, pushes=50.0)
    fastest = [
        abs(env.step(np.zeros((16, 12))) and env.loop.state.qvel[:, :2]).max() for _ in range(130)
    ]
    assert max(fastest[:100]) < 10 < max(fastest[100:])
    assert "push" not in made(STAND, 1, {}, pushes=0.0).loop.task.events


@pytest.mark.parametrize("env_id", [SEATED, STAND, GO2, CHIP])
def test_every_condition_changes_every_familys_steps_and_a_neutral_one_none(env_id):
    def after(**conditions):
        env = made(env_id, 1, {"flat": True, "randomize": False}, **conditions)
        return [env.step(np.full(env.action_space.shape, 0.3))[0] for _ in range(12)][-1]

    nominal = after()
    assert_same(after(kp=1, kd=1, strength=1, payload=0, friction=1, noise=1, delay=0), nominal)
    changes = {"delay": 0.02, "kp": 0.8, "kd": 0.5, "strength": 0.05, "payload": 2.0}
    for name, value in (changes | {"friction": 0.05, "noise": 2.0, "timestep": 0.001}).items():
        assert not np.array_equal(after(**{name: value}), nominal), name


@pytest.fixture
def short():
    task = replace(locomanip.task_of(WALK), policies_of=WALK)
    return locomanip.register("Short-v0", task, max_episode_steps=25).id


def test_a_report_names_its_conditions_and_shows_no_figures_taken_without_them(capsys):
    main(f"eval {SEATED} --episodes 1 --conditions kp=0.8 delay=0.02 --json".split())
    report = json.loads(capsys.readouterr().out)
    assert report["conditions"] == {"kp": 0.8, "delay": 0.02}
    assert (report["reference"], report["paper"]) == ({}, {})


def test_the_reference_is_rerun_under_the_same_conditions(short):
    report = locomanip.evaluate(short, episodes=2, conditions={"kp": 0.5}, rerun_reference=True)
    assert report.metrics == report.reference != locomanip.evaluate(short, episodes=2).metrics
    assert "seed 0, kp=0.5" in str(report)


def test_each_point_of_the_sweep_is_that_conditions_own_score(short):
    report = locomanip.evaluate(short, protocol="robustness", episodes=2)
    assert {row["condition"] for row in report.rows} == {"nominal", *CONDITIONS}
    for label, conditions in ("nominal", {}), ("delay=0.02", {"delay": 0.02}):
        own = locomanip.evaluate(short, episodes=2, conditions=conditions)
        row = report.rows[list(report.estimates).index(label)]
        assert report.estimates[label] == own.estimates["survival"]
        assert own.metrics.items() < row.items()
    report.plot("sweep.png")
    assert Path("sweep.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("lag=0.1", "no condition 'lag'. Valid: delay, kp"),
        ("delay=20", "delay must be from 0 to 1 s, not 20"),
        ("kp=nan", "kp must be from"),
        ("delay=20ms", "takes NAME=NUMBER"),
        ("timestep=0.003", "must be a whole number of them"),
    ],
)
def test_a_bad_condition_is_named(words, message):
    with pytest.raises(SystemExit, match=message):
        main(["eval", WALK, "--conditions", words])

"""The terms that teach a biped to step, against MuJoCo's own contacts in a walk."""

from itertools import groupby

import numpy as np
import pytest
from helpers import WALK, started

import locomanip
from locomanip import observations, rewards
from locomanip.commands import Gait
from locomanip.robots import g1
from locomanip.sensors import Contacts

SOLES, FEET = g1.ROBOT.foot_frames, Contacts(g1.ROBOT.feet, against="floor")
GAIT = Gait(SOLES, (0.0, 0.5), frequency=1.0, blur=1e-4, duty=0.61, rests=False)
TERMS = {
    "in_step": rewards.InStep(GAIT, FEET),
    "height": rewards.SwingHeight(GAIT, clearance=0.05),
    "hasty": rewards.HastySteps(FEET, seconds=0.6),
    "flight": rewards.Flight(FEET),
    "striding": rewards.Striding(SOLES, FEET),
    "overlapping": rewards.Striding(SOLES, FEET, overlap=0.02),
}


def played(command, steps):
    """For each step: the terms' values, the feet's heights and their loads in each substep."""
    own = {f"own {name}": term for name, term in TERMS.items()}
    env = started(WALK, randomize=False, noise=0.0, rewards=own, command=command)
    policy, (observation, _), rows = locomanip.load_policy(WALK), env.reset(seed=0), []
    for _ in range(steps):
        observation, *_, info = env.step(policy(observation))
        row = {name: 50 * info["reward_terms"][f"own {name}"] for name in TERMS}
        row["z"] = [env.data.site(sole).xpos[2] for sole in SOLES]
        row["down"] = FEET.touched(env.loop.state)[0]
        rows.append(row | {"loads": FEET.force(env.loop.state, substeps=True)[0, ..., 2]})
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


@pytest.fixture(scope="module")
def walk():
    return played((0.6, 0.0, 0.0), 100)


def test_the_clock_pays_for_the_load_and_the_height_of_the_right_foot(walk):
    phases = (np.arange(1, 101)[:, None] / 50 + (0, 0.5)) % 1
    swing = np.clip((phases - 0.61) / 0.39, 0, None)
    loads = walk["loads"].mean(1)
    wanted = np.where(swing > 0, -loads, loads).sum(1) / (loads.sum(1) + 50)
    between = phases.min(1) > 0  # At a touchdown, the clock wants the foot half down.
    assert walk["in_step"][between] == pytest.approx(wanted[between], abs=1e-5)

    arc = 0.05 * np.sin(np.pi * swing.max(1))
    lifted = np.diff(walk["z"])[:, 0] * np.where(swing[:, 0] > 0, -1, 1)
    assert walk["height"] == pytest.approx((arc - abs(lifted - arc)) / 0.05, abs=1e-5)
    assert wanted.min() < -0.5 < 0.5 < wanted.max()


def test_each_short_step_costs_once(walk):
    runs = [[(on, len([*run])) for on, run in groupby(foot)] for foot in walk["down"].T]
    in_air = np.array([steps / 50 for foot in runs for on, steps in foot[:-1] if not on])
    assert len(in_air) > 4
    assert walk["hasty"].sum() / 50 == pytest.approx((1 - in_air / 0.6).clip(0).sum(), abs=1e-4)


def test_flight_is_time_with_no_load(walk):
    assert walk["flight"] == pytest.approx((walk["loads"].max(2) <= 0).mean(1))
    assert walk["flight"].max() > 0


def test_an_overlap_is_paid_only_just_after_a_touchdown(walk):
    both = walk["down"].all(1)
    new = both & ~np.append(False, both[:-1])
    assert new.any()
    assert walk["overlapping"] - walk["striding"] == pytest.approx(1.0 * new, abs=1e-5)


def test_at_rest_standing_earns_what_stepping_in_time_would():
    rest = played((0.0, 0.0, 0.0), 100)
    assert rest["in_step"][-20:] == pytest.approx(327 / 377, abs=0.02)  # It weighs 327 N.
    assert rest["height"].max() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("rests", "amplitude"), [(True, 0), (False, 1)])
def test_only_a_clock_that_never_rests_runs_under_a_command_of_zero(rests, amplitude):
    clock = observations.GaitClock(Gait(SOLES, (0.0, 0.5), rests=rests))
    env = started(WALK, observations={"clock": clock}, command=(0, 0, 0))
    cos, sin, _ = env.step(np.zeros(29))[0][-3:]
    assert np.hypot(cos, sin) == pytest.approx(amplitude)

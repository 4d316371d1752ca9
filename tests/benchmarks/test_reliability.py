"""A short run of what `benchmarks/reliability.py` runs at length."""

import numpy as np
import pytest
import trimesh
from helpers import GO2, REORIENT, SEATED, STAGE_2, STAND, actions, assert_same, play, started

from benchmarks.reliability import abuses, make_and_close, soak


def test_the_abuses_are_random_saturated_and_alternating():
    random, saturated, alternating = abuses((3, 5), 20, np.random.default_rng(0)).swapaxes(0, 1)
    assert 0.4 < abs(random).mean() < 0.6
    assert (abs(saturated) == 1).all()
    assert (saturated == saturated[0]).all()
    assert (alternating[1:] * alternating[:-1] == -1).all()


def test_abuse_ends_episodes_and_nothing_else(env_id):
    row = soak(env_id, steps=1200, worlds=6)
    assert row["episodes"] > 0 == row["diverged"]


def flung(envs, body, spin):
    """How many worlds diverge once the body is in mid-air with this spin, in rad/s."""
    state, joint = envs.loop.state, envs.loop.state.model.joint(body)
    state.qpos[:, joint.qposadr[0] + 2] += 2
    state.qvel[:, joint.dofadr[0] + 3 : joint.dofadr[0] + 6] = state.array(spin)
    play(envs, np.zeros((10, *envs.action_space.shape)))
    return envs.diverged_count


@pytest.mark.parametrize(
    ("env_id", "body", "options"),
    [
        (REORIENT, "marker", {}),
        (REORIENT, "marker", {"device": "warp-cpu"}),
        (REORIENT, "marker", {"control": "joints"}),
        (STAGE_2, "marker", {}),
        (GO2, "held", {"holding": "marker"}),
        (GO2, "held", {"holding": "rod.stl"}),
    ],
)
def test_a_flung_object_diverges_only_without_the_limit_on_its_spin(env_id, body, options):
    trimesh.creation.box((0.012, 0.01, 0.15)).export("rod.stl")
    free, limited = (
        flung(started(env_id, 1, events=events, **options), body, (400.0, 150.0, 100.0))
        for events in ({"spin": None}, {})
    )
    assert free > 0 == limited


def test_the_limit_on_spin_leaves_a_held_and_a_dropped_marker_alone():
    free, limited = (started(REORIENT, 2, events=events) for events in ({"spin": None}, {}))
    moves = actions(free, 12)
    moves[8:, :, 6] = 0.5
    assert_same(play(free, moves), play(limited, moves))


def test_closing_an_env_frees_its_threads_and_its_memory():
    row = make_and_close(40, (SEATED, STAND))
    assert row["new_threads"] <= 0
    assert row["growth_mb"] < 20

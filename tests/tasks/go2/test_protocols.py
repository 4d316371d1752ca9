"""The reachability rule, the Go2's protocols, and what its reference policy can do."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import GO2, started

import locomanip
from locomanip.commands import VELOCITY, WalkIntoReach, base_velocity
from locomanip.tasks.go2.arm_track import BODY, FEET, TASK

SHOULDER = np.array([-0.02, 0.0])


def still(observations):
    return np.zeros((len(observations), 12))


def run(env, steps, read):
    policy, observation, track = locomanip.load_policy(GO2), env.reset(seed=0)[0], []
    for _ in range(steps):
        observation, _, terminated, *_ = env.step(policy(observation))
        assert not terminated
        track.append(np.copy(read()))
    return np.array(track)


@pytest.mark.parametrize("xp", [np, torch])
@pytest.mark.parametrize(
    ("distance", "moving", "speed"),
    [
        (0.46, False, 0),
        (0.46, True, 0),
        (0.475, False, 0),
        (0.475, True, 0.3),
        (0.48, False, 0.3),
        (0.53, False, 0.5 * 16 * 0.06),
        (2.0, False, 0.8),
    ],
)
def test_the_rule_walks_towards_what_overshoots(xp, distance, moving, speed):
    direction = np.array([0.6, -0.8])
    targets = xp.asarray(np.tile([*(SHOULDER + distance * direction), 0.3], (16, 1)))
    velocity = base_velocity(xp, targets, xp.asarray(moving))
    assert np.asarray(velocity) == pytest.approx([*(speed * direction), 0])


def test_the_rule_adds_overshoots_as_vectors_with_a_reach_per_world():
    targets = SHOULDER + np.array([[(0.97, 0), (0, 0.97), (0, -0.67), (0, 0)]] * 2)
    velocity = base_velocity(np, targets, np.zeros(2, bool), reach=np.array([0.47, 1.0]))
    assert velocity[0] == pytest.approx(0.3 * np.array([0.5, 0.3, 0]) / np.hypot(0.5, 0.3))
    assert not velocity[1].any()


def far_point(state):
    return state.xp.broadcast_to(state.array((1.5, 1.0, 0.4)), (state.num_worlds, 16, 3))


def test_the_rule_brings_the_reference_within_reach_of_a_far_point_and_stops():
    commands = {**TASK.commands, VELOCITY: WalkIntoReach(far_point)}
    env = started(GO2, task=replace(TASK, commands=commands), randomize=False)
    places = run(env, 250, lambda: env.data.body("arm_base").xpos[:2])
    assert 0.3 < np.linalg.norm(places[-1] - (1.5, 1.0)) < 0.5
    assert np.ptp(places[-50:], axis=0).max() < 0.03
    assert not env.loop.state.commands[VELOCITY].any()


def test_the_reference_trots():
    env = started(GO2, randomize=False, command=(0.5, 0, 0))
    down = run(env, 200, lambda: FEET.touching(env.loop.state)[0])[50:]
    assert (down[:, :2] == down[:, :1:-1]).mean() > 0.9  # Diagonal feet move together.
    assert (down[:, 0] != down[:, 1]).mean() > 0.8
    assert (np.diff(1 * down, axis=0) == 1).sum(0) == pytest.approx([6] * 4, abs=1)


def test_the_reference_leans_to_a_level_gripper_at_17_cm_and_keeps_its_feet_down():
    env = started(GO2, randomize=False, command="lean")
    gripper, state = env.data.site("gripper"), env.loop.state
    track = run(env, 400, lambda: [gripper.xpos[2], gripper.xmat[8], *FEET.touching(state)[0]])
    assert track[300:, 0] == pytest.approx(0.17, abs=0.005)
    assert (track[300:, 1] > np.cos(np.radians(3))).all()
    assert track[100:, 2:].all()
    assert not BODY.touched(state).any()


def test_legs_that_keep_still_score_as_they_must():
    metrics = locomanip.evaluate(GO2, still, episodes=4).metrics
    assert metrics["rmse_vx"] > 0.2
    assert metrics["trot"] == pytest.approx(0.5, abs=0.1)
    assert metrics["gripper_error_low"] > 0.02


def test_the_workspace_shows_what_leaning_adds(tmp_path):
    report = locomanip.evaluate(GO2, protocol="workspace", episodes=49)
    assert report.metrics["lowest"] < 0.2 < report.metrics["lowest_upright"]
    assert report.metrics["reached"] > report.metrics["reached_upright"] > 0.2
    report.plot(tmp_path / "workspace.png")
    assert (tmp_path / "workspace.png").stat().st_size > 10_000


def test_a_policy_is_scored_at_its_own_rate_only():
    fast, steps = {"policy_rate": 200}, []
    with pytest.raises(ValueError, match="acts at 50 Hz, but the env at 200 Hz"):
        locomanip.evaluate(GO2, episodes=1, env_kwargs=fast)

    def counted(observations):
        steps.append(1)
        return still(observations)

    locomanip.evaluate(GO2, counted, episodes=1, protocol="workspace", env_kwargs=fast)
    assert len(steps) == 7 * 200

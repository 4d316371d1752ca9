"""FAME's protocols."""

from pathlib import Path

import numpy as np
import pytest
from helpers import STAND, started
from scipy import stats

import locomanip
from locomanip.evaluation import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.robots import h1_2, humanoid
from locomanip.tasks.h1_2.protocols import paired

CAUSES = "pose_not_held", "fell", "stepped", "hand_moved"


def ranges():
    model = started(STAND).model
    return np.array([model.joint(name).range for name in h1_2.UPPER_BODY])


def test_a_trial_scores_as_two_plain_envs_do():
    policy, (pose, forces), tracks = (
        locomanip.load_policy(STAND),
        paired.draw_trials(5, 0, ranges()),
        [],
    )
    for force in (forces[0], np.zeros(6)):
        command = {"pose": pose, "force": force}
        env = started(STAND, command=command, force_source="estimated", randomize=False, noise=0)
        observation, hands = env.reset()[0], []
        for _ in range(500):
            observation = env.step(policy(observation))[0]
            hands.append([env.data.body(hand).xpos.copy() for hand in h1_2.HANDS])
        tracks.append(np.array(hands[100:]))
    wanted = 1000 * np.linalg.norm(tracks[0] - tracks[1], axis=-1).max()
    metrics = locomanip.evaluate(STAND, episodes=1, seed=5).metrics
    assert 1 < wanted < 250
    assert metrics["hand_deviation_mm"] == pytest.approx(wanted, abs=0.1)


def test_each_failure_counts_under_its_first_cause(monkeypatch):
    def record(self, episodes, *_, **__):
        """Runs alternate: a pose unloaded, then loaded."""
        hands, feet = np.zeros((2, episodes, 500, 6))
        survived = np.ones(episodes, bool)
        survived[[0, 1, 5]] = False  # Pose 0 cannot be held, and pose 2 falls under load.
        feet[[2, 5, 7], 300:, 3] = 0.16  # Pose 1 steps unloaded, and pose 3 under load.
        hands[9, 200, 4], hands[11, 200, 0] = 0.2, 0.3
        hands[13, :100], feet[13, :100], hands[13, 100, 2] = 1.0, 1.0, 0.1  # Settling is free.
        return {"hands": hands, "feet": feet[..., :4], "survived": survived}

    monkeypatch.setattr(Trial, "record", record)
    metrics = locomanip.evaluate(STAND, episodes=10).metrics
    assert [metrics[cause] for cause in CAUSES] == [0.2, 0.1, 0.1, 0.2]
    assert (metrics["success_150"], metrics["success_250"]) == (0.4, 0.5)
    assert metrics["hand_deviation_mm"] == pytest.approx((5 * 250 + 200 + 100) / 10)


def test_a_limp_robot_holds_no_pose_and_its_report_plots():
    report = locomanip.evaluate(STAND, lambda rows: np.zeros((len(rows), 12)), episodes=101)
    assert (report.episodes, report.metrics["pose_not_held"]) == (102, 1)
    assert sum(row["trials"] for row in report.rows) == 2 * 102
    report.plot("map.png")
    assert Path("map.png").stat().st_size > 10_000


def test_a_policy_that_takes_no_batch_scores_the_same():
    class OneAtATime:
        policy = locomanip.load_policy(STAND)

        def __call__(self, observation):
            assert observation.ndim == 1
            return self.policy(observation)

        def reset(self, mask):
            assert len(mask) == 1

    alone = locomanip.evaluate(STAND, OneAtATime(), episodes=2, batched=False).metrics
    assert alone == pytest.approx(locomanip.evaluate(STAND, episodes=2).metrics, abs=0.1)


def test_test_forces_are_the_papers():
    limits = ranges()
    forces = np.concatenate([paired.draw_trials(0, pose, limits)[1] for pose in range(100)])
    size = np.hypot(forces[..., 0], forces[..., 1])
    np.testing.assert_allclose(size[:, 0], size[:, 1])
    turn = np.diff(np.arctan2(forces[..., 1], forces[..., 0]))[:, 0] / (2 * np.pi) % 1
    for uniform in (size[:, 0] / 20, turn, *(forces[..., 2].T + 30) / 60):
        assert stats.kstest(uniform, "uniform").pvalue > 0.001


def test_the_hardware_loads_show_in_the_elbows():
    report = locomanip.evaluate(STAND, protocol="hardware", episodes=2)
    torque = {(row["load"], row["joint"]): row["torque"] for row in report.rows}
    left, right = humanoid.both("elbow_joint")
    lever = 0.121 + 0.035  # From the elbow to the load, along a level forearm.
    assert torque["RE1", right] - torque["RE1", left] == pytest.approx(30 * lever, rel=0.1)
    assert torque["RE2", right] == pytest.approx(torque["RE2", left], abs=0.3)
    report.plot("loads.png")
    assert Path("loads.png").stat().st_size > 10_000


@pytest.mark.parametrize("spread", [0.1, 100.0], ids=["alike within a pose", "independent"])
def test_intervals_over_poses_cover_the_truth(spread):
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        chance = random.beta(9 * spread, spread, (100, 1))
        _, low, high = Estimate.of_grouped_share(random.random((100, 25)) < chance)
        covered.append(low < 0.9 < high)
    assert 0.92 < np.mean(covered) < 0.98


def test_the_interval_of_a_median_covers_it():
    samples = np.random.default_rng(0).exponential(size=(400, 10))
    covered = [low < np.log(2) < high for _, low, high in map(Estimate.of_median, samples)]
    assert 0.95 < np.mean(covered) < 1

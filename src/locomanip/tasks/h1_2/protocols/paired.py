"""FAME's paired trials: each pose is held with and without forces, and the hands are compared."""

from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip import sensors
from locomanip.commands import FORCE, POSE
from locomanip.commands.pose import random_offsets
from locomanip.core.random import first_seed
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import BATCH, Trial
from locomanip.maths import length
from locomanip.robots import h1_2
from locomanip.tasks.h1_2.protocols import force_map
from locomanip.tasks.h1_2.protocols.conditions import CONDITIONS

POSES, FORCES = 100, 25
MAX_HORIZONTAL, MAX_VERTICAL = 20.0, 30.0
SETTLE_STEPS = 100
MAX_FOOT_TRAVEL = 0.15
THRESHOLDS_MM = 150, 250

_MEASURES = {
    "hands": lambda state: sensors.position(state, h1_2.HANDS),
    "feet": lambda state: sensors.position(state, h1_2.ROBOT.feet)[..., :2],
}


def paired_trials(trial: Trial, episodes: int = POSES * FORCES) -> dict[str, Any]:
    """Poses vary more than forces do, so fewer `episodes` first mean fewer forces per pose."""
    per_pose = min(-(-episodes // POSES), FORCES)
    poses = -(-episodes // per_pose)
    batches = list(_batches(trial, poses, per_pose))
    forces, fell, stepped, peak_mm = map(np.concatenate, zip(*batches, strict=True))

    # The first run of each pose is the unloaded one. A failure counts under its first cause.
    lost = fell | stepped
    not_held = np.broadcast_to(lost[:, :1], peak_mm.shape)
    stood = ~not_held & ~lost[:, 1:]
    successes = {f"success_{limit}": stood & (peak_mm < limit) for limit in THRESHOLDS_MM}
    failures = {
        "pose_not_held": not_held,
        "fell": ~not_held & fell[:, 1:],
        "stepped": ~not_held & ~fell[:, 1:] & stepped[:, 1:],
        "hand_moved": stood & ~successes["success_150"],
    }
    worst = max(THRESHOLDS_MM)
    deviation = np.where(stood, peak_mm.clip(None, worst), worst)
    rows = force_map.rows(
        forces.reshape(-1, 2, 3), successes["success_150"].ravel(), deviation.ravel()
    )
    return {
        "episodes": peak_mm.size,
        "estimates": {
            **{name: Estimate.of_grouped_share(share) for name, share in successes.items()},
            "hand_deviation_mm": Estimate.of_mean(deviation.mean(1)),
            **{name: Estimate.of_grouped_share(share) for name, share in failures.items()},
        },
        "rows": rows,
        "draw": force_map.draw,
    }


def draw_trials(seed: int, pose: int, ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The angles of pose number `pose`, and its forces as (FORCES, 2, 3)."""
    random = np.random.default_rng(first_seed("evaluate", seed) + pose)
    low, high = ranges.T  # The upper body's default angles are zero.
    angles = random_offsets(np, random.random((3, len(ranges))), low, high, level=1.0)
    size = random.uniform(0, MAX_HORIZONTAL, (FORCES, 1))
    heading = random.uniform(-np.pi, np.pi, (FORCES, 2))
    vertical = random.uniform(-MAX_VERTICAL, MAX_VERTICAL, (FORCES, 2))
    return angles, np.stack((size * np.cos(heading), size * np.sin(heading), vertical), -1)


def _batches(trial: Trial, poses: int, per_pose: int) -> Iterator[tuple[np.ndarray, ...]]:
    """For some poses at a time: forces, who fell, who stepped, and the worse hand's peak in mm."""
    model = gym.make(trial.env_id).get_wrapper_attr("model")
    ranges = np.array([model.joint(name).range for name in h1_2.UPPER_BODY])
    runs = per_pose + 1
    for first in range(0, poses, BATCH // runs):
        numbers = range(first, min(first + BATCH // runs, poses))
        draws = (draw_trials(trial.seed, number, ranges) for number in numbers)
        angles, forces = map(np.array, zip(*draws, strict=True))
        forces = forces[:, :per_pose]
        commands = {
            POSE: angles.repeat(runs, 0),
            FORCE: np.pad(forces, ((0, 0), (1, 0), (0, 0), (0, 0))).reshape(-1, 6),
        }
        label = f"poses {first + 1} to {numbers.stop} of {poses}"
        tracks = trial.record(len(numbers) * runs, _MEASURES, commands, label, **CONDITIONS)
        hands, feet = (
            tracks[name][:, SETTLE_STEPS:].reshape(len(numbers), runs, -1, 2, width)
            for name, width in (("hands", 3), ("feet", 2))
        )
        yield (
            forces,
            ~tracks["survived"].reshape(-1, runs),
            length(feet - feet[:, :, :1]).max((2, 3)) > MAX_FOOT_TRAVEL,
            1000 * length(hands[:, 1:] - hands[:, :1]).max((2, 3)),
        )

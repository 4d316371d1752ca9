"""The accuracy and the cost of the hand-force estimator.

Usage: `python benchmarks/force_estimator.py`. The reference policy stands while the robot's
readings are logged. The estimator then runs on those logs alone, as it would on a robot's.
"""

from typing import Any

import gymnasium as gym
import numpy as np

import locomanip
from locomanip.cli.bench import compare
from locomanip.core.tables import markdown_table
from locomanip.maths import length
from locomanip.observations.hand_forces import arm_readings
from locomanip.robots import h1_2
from locomanip.sensors.force_estimator import HandForceEstimator, Readings
from locomanip.tasks.h1_2.protocols.paired import draw_trials

ENV_ID = "H12ForceStand-v0"
NOISE = Readings(
    joint_pos=0.001,
    joint_vel=0.02,
    joint_torque=0.3,
    orientation=0.005,
    gyro=0.01,
    accelerometer=0.1,
)
"""Standard deviations, in the readings' units. They are our guess at the robot's."""


def logs(worlds: int, steps: int, *, moving: bool) -> tuple[list[Readings], np.ndarray]:
    """Readings by step and the true forces, of the paired protocol's trials that stay upright."""
    model = h1_2.ROBOT.spec().compile()
    ranges = np.array([model.joint(name).range for name in h1_2.UPPER_BODY])
    trials = (draw_trials(1, pose, ranges) for pose in range(worlds))
    poses, forces = map(np.array, zip(*trials, strict=True))
    command = {"force": forces[:, 0], "pose": None if moving else poses}
    settings: dict[str, Any] = {"randomize": False, "noise": 0.0, "autoreset_mode": "disabled"}
    envs: Any = gym.make_vec(ENV_ID, worlds, command=command, force_source="estimated", **settings)
    policy, (observation, _) = locomanip.load_policy(ENV_ID), envs.reset(seed=0)
    samples, upright = [], np.ones(worlds, bool)
    for _ in range(steps):
        observation, _, terminated, _, _ = envs.step(policy(observation))
        upright &= ~terminated
        samples.append([np.array(values) for values in arm_readings(envs.loop.state)])
    return [Readings(*(rows[upright] for rows in sample)) for sample in samples], forces[upright, 0]


def errors(samples: list[Readings], forces: np.ndarray, *, noisy: bool) -> np.ndarray:
    """The length of each hand's error in N, after the first second."""
    estimator, random = HandForceEstimator(), np.random.default_rng(0)
    estimates = []
    for sample in samples:
        if noisy:
            sample = Readings(*map(random.normal, sample, NOISE))  # type: ignore[arg-type]
            unit = np.asarray(sample.orientation)
            sample = sample._replace(orientation=unit / length(unit)[:, None])
        estimates.append(estimator(sample))
    return length(np.array(estimates[50:]) - forces)


def main() -> None:
    """Print both tables."""
    rows = []
    for arms in ("held", "moving"):
        log = logs(200, 500, moving=arms == "moving")
        for sensors in ("exact", "noisy"):
            error = errors(*log, noisy=sensors == "noisy")
            figures = error.mean(), *np.quantile(error, (0.5, 0.95)), error.max()
            columns = dict(
                zip(("mean", "median", "95%", "worst"), map(float, figures), strict=True)
            )
            rows.append({"arms": arms, "sensors": sensors} | columns)
    print(markdown_table(rows, digits=2), end="\n\n")
    rates = [
        {"force_source": source} | compare(make(force_source=source), None, seconds=10.0)
        for source in ("true", "estimated")
        for make in (
            lambda **own: gym.make_vec(ENV_ID, 256, **own),
            lambda **own: gym.make(ENV_ID, **own),
        )
    ]
    print(markdown_table(rates, digits=2))


if __name__ == "__main__":
    main()

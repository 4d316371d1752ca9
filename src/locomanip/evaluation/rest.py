"""What it costs to keep still, which is why "Stay Seated" has the robot sit."""

from typing import Any

import numpy as np

from locomanip.core import Array, State
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.tracking import fixed_commands, velocity
from locomanip.maths import length, squared
from locomanip.sensors.joints import joint_torque, motor_power


def squared_torque(state: State) -> Array:
    """Σ τ² over the motors, in N² m². Their windings' heat grows with it."""
    return squared(joint_torque(state, substeps=True)).mean(-1)


MEASURES = {
    "power_w": motor_power,
    "squared_torque": squared_torque,
    "speed": lambda state: length(velocity(state)[:, :2]),
}


def at_rest(trial: Trial, episodes: int = 100) -> dict[str, Any]:
    """Under a command of zero."""
    means = fixed_commands(trial, np.zeros((1, 2)), episodes, MEASURES)
    estimates = {name: Estimate.of_mean(means[name].ravel()) for name in MEASURES}
    estimates["survival"] = Estimate.of_share(means["survived"].ravel())
    return {"episodes": episodes, "estimates": estimates}

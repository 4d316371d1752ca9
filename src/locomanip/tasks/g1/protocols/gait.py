"""The gait by direction: cost of transport, cadence, flight, and what the legs have to bear."""

from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.core import Array, State, Term
from locomanip.core.tables import markdown_table
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Peak, Trial
from locomanip.evaluation.tracking import fixed_commands, squared_error
from locomanip.maths import length
from locomanip.robots.g1 import ROBOT
from locomanip.sensors.joints import joint_index, motor_power
from locomanip.tasks.g1.velocity import FEET

DIRECTIONS = {"forward": (1, 0), "backward": (-1, 0), "left": (0, 1), "right": (0, -1)}
SPEEDS = (0.5, 1.0)
_COLUMNS = ("command", "rmse", "cost_of_transport", "flight", "tangential_n", "normal_n")
SEATED_PAPER = (
    ("forward 0.5", 0.039, 0.255, 0.361, 45.3, 80.8),
    ("forward 1.0", 0.308, 0.543, 0.633, 111.8, 188.0),
    ("backward 0.5", 0.033, 0.146, 0.0, 40.8, 109.1),
    ("backward 1.0", 0.132, 0.209, None, None, None),
)


def power_per_weight(state: State) -> Array:
    """The motors' power over the robot's weight, in m/s."""
    weight = state.model.body(state.task.root).subtreemass[0] * -state.model.opt.gravity[2]
    return motor_power(state) / float(weight)


def travel(state: State) -> Array:
    """The base's horizontal velocity along and across its heading, in m/s."""
    vx, vy, _ = sensors.linear_velocity(state, state.task.root).T
    x, y, _ = sensors.axis(state, "x", state.task.root).T
    along_and_across = state.xp.stack((x * vx + y * vy, x * vy - y * vx), -1)
    return along_and_across / state.xp.hypot(x, y).clip(1e-6, None)[:, None]


def _planted(state: State) -> Array:
    return FEET.force(state, substeps=True)[..., 2] > 0


def touchdowns(state: State) -> Array:
    """Per second, of feet that were in the air for at least a whole control step."""
    now, before = state.with_previous(touchdowns, FEET.phase)
    return (1.0 * ((now < 0) & (before > 0))).sum(-1) / state.dt


def knee_speed(state: State) -> Array:
    """The faster knee's, in rad/s."""
    return state.xp.amax(abs(state.joint_vel[:, joint_index(state, ROBOT.joints_like("knee"))]), -1)


MEASURES: dict[str, Term] = {
    "touchdowns": touchdowns,
    "double_support": lambda state: (1.0 * _planted(state).all(-1)).mean(1),
    "knee_speed": Peak(knee_speed),
    "peak_force": Peak(lambda state: state.xp.amax(length(FEET.force(state, substeps=True)), 1)),
    "error": squared_error,
    "power": power_per_weight,
    "travel": travel,
    "flight": lambda state: (1.0 * ~_planted(state).any(-1)).mean(1),
    "stance": lambda state: (1.0 * _planted(state)).mean(1),
    "tangential": lambda state: length(FEET.force(state, substeps=True)[..., :2]).mean(1),
    "normal": lambda state: FEET.force(state, substeps=True)[..., 2].mean(1),
    "force": lambda state: length(FEET.force(state, substeps=True)).mean(1),
}


def gait_by_direction(
    trial: Trial, episodes: int = 128, paper: tuple[Any, ...] = ()
) -> dict[str, Any]:
    """Four directions at two speeds. Forces are means over the time that a foot is planted."""
    commands = {
        f"{name} {speed}": speed * np.array(direction)
        for name, direction in DIRECTIONS.items()
        for speed in SPEEDS
    }
    means = fixed_commands(trial, np.array(list(commands.values())), episodes, MEASURES)
    rows = [
        {"command": name} | _gait({key: values[:, i] for key, values in means.items()}, command)
        for i, (name, command) in enumerate(commands.items())
    ]
    details = markdown_table(rows, digits=2)
    if theirs := [dict(zip(_COLUMNS, row, strict=True)) for row in paper]:
        details += f"\n\nThe paper's:\n\n{markdown_table(theirs, digits=2)}"
    survived = means["survived"].ravel()
    return {
        "episodes": survived.size,
        "estimates": {"survival": Estimate.of_share(survived)},
        "rows": rows,
        "details": details,
    }


def _gait(trials: dict[str, np.ndarray], command: np.ndarray) -> dict[str, float]:
    mean = {name: values.mean(0) for name, values in trials.items()}
    speed = mean["travel"] @ command / np.linalg.norm(command)
    stance = np.where(mean["stance"] > 0, mean["stance"], np.nan)
    either = np.nansum(stance) or np.nan
    row = {
        "speed": speed,
        "rmse": np.sqrt(trials["error"][:, np.argmax(abs(command))]).mean(),
        "cost_of_transport": mean["power"][0] / speed if speed > 0.01 else np.nan,
        "flight": mean["flight"][0],
        "tangential_n": mean["tangential"].sum() / either,
        "normal_n": mean["normal"].sum() / either,
        "left_n": mean["force"][0] / stance[0],
        "right_n": mean["force"][1] / stance[1],
        "steps_per_second": mean["touchdowns"][0],
        "double_support": mean["double_support"][0],
        "knee_speed": trials["knee_speed"].max(),
        "peak_force": trials["peak_force"].max(),
    }
    return {name: float(value) for name, value in row.items()}

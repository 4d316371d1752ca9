"""The random-command protocol of "Stay Seated", and what its other protocols share."""

from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import VELOCITY
from locomanip.core import Array, State, Term
from locomanip.envs import task_of
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.maths import squared
from locomanip.robots import chair

SEATED = "G1Seated-v0"
PAPER = {
    "rmse_vx": 0.1512,
    "rmse_vy": 0.1268,
    "rmse_yaw": 0.1453,
    "survival": 0.998,
    "seat_rms": 0.0156,
}
"""The paper's best condition, with symmetry and the command curriculum."""
FIXED_COMMAND = {"max_episode_steps": 500, "settle": 2.0}
"""Trials with a fixed command last 10 s, and the first 2 s are not scored."""


def without(env_id: str, *draws: str) -> dict[str, None]:
    """For `events=`: drops those of these draws that the task has."""
    return dict.fromkeys(set(draws) & set(task_of(env_id).randomization))


def conditions(env_id: str) -> dict[str, Any]:
    """The authors' test settings: no noise, pushes, or draws of the chair's geometry."""
    return {"noise": 0.0, "events": without(env_id, "push", "seat_height", "caster_mount")}


def velocity(state: State) -> Array:
    """The base's vx, vy and yaw rate, in its own frame."""
    linear = sensors.local_linear_velocity(state, state.task.root)
    angular = sensors.local_angular_velocity(state, state.task.root)
    return state.xp.hstack((linear[:, :2], angular[:, 2:]))


def squared_error(state: State) -> Array:
    """Of vx, vy and yaw rate."""
    return (velocity(state) - state.commands[VELOCITY]) ** 2


def velocity_rmse(mean_squares: np.ndarray) -> dict[str, Estimate]:
    """From each episode's mean `squared_error`. A root is taken per episode, then averaged."""
    roots = zip(("rmse_vx", "rmse_vy", "rmse_yaw"), np.sqrt(mean_squares).T, strict=True)
    return {name: Estimate.of_mean(values) for name, values in roots}


def squared_seat_drift(state: State) -> Array:
    """How far the base has moved over the seat since the episode's first step, in m²."""
    start = state.memory("first place on the seat", 2, update=_keep_first_place)
    return squared(_place_on_seat(state) - start)


def _place_on_seat(state: State) -> Array:
    return sensors.position(state, state.task.root, chair.SEAT)[:, :2]


def _keep_first_place(state: State, place: Array) -> Array:
    return state.xp.where(state.steps[:, None] == 1, _place_on_seat(state), place)


def random_commands(trial: Trial, episodes: int = 1000) -> dict[str, Any]:
    """Whole episodes under the task's own commands."""
    seated = trial.env_id == SEATED
    measures: dict[str, Term] = {"error": squared_error}
    if seated:
        measures["drift"] = squared_seat_drift
    means = trial.run(episodes, measures, **conditions(trial.env_id))
    estimates = velocity_rmse(means["error"])
    estimates["survival"] = Estimate.of_share(means["survived"])
    if seated:
        estimates["seat_rms"] = Estimate.of_mean(np.sqrt(means["drift"][:, 0]))
    return {"episodes": episodes, "estimates": estimates, "paper": PAPER if seated else {}}


def fixed_commands(
    trial: Trial, planar: np.ndarray, episodes: int, measures: dict[str, Term]
) -> dict[str, np.ndarray]:
    """Means of shape (repeats, commands, values), with `episodes` rounded up to whole repeats."""
    repeats = -(-episodes // len(planar))
    commands = np.tile(np.pad(planar, ((0, 0), (0, 1))), (repeats, 1))
    settings = FIXED_COMMAND | conditions(trial.env_id)
    means = trial.run(len(commands), measures, commands=commands, **settings)
    return {name: values.reshape(repeats, len(planar), -1) for name, values in means.items()}

"""The random-command protocol of "Stay Seated", and what its other protocols share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import VELOCITY
from locomanip.core import Array, State, Term
from locomanip.evaluation.conditions import is_push
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial

FIXED_COMMAND = {"max_episode_steps": 500, "settle": 2.0}
"""Trials with a fixed command last 10 s, and the first 2 s are not scored."""
_AXES = "vx", "vy", "yaw"
Squares = Mapping[str, Term]
_NONE: Squares = {}


def calm(trial: Trial) -> dict[str, Any]:
    """The conditions of the authors' viewer: no noise and no pushes.

    The paper does not say what its own evaluation leaves out.
    """
    return {"noise": 0.0, "events": trial.without(is_push)}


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
    roots = zip(_AXES, np.sqrt(mean_squares).T, strict=True)
    return {f"rmse_{axis}": Estimate.of_mean(values) for axis, values in roots}


def random_commands(trial: Trial, episodes: int = 1000, squares: Squares = _NONE) -> dict[str, Any]:
    """Whole episodes under the task's own commands. The root mean of each square is a metric."""
    return _whole_episodes(trial, episodes, squares, calm(trial))


def disturbed_commands(
    trial: Trial, episodes: int = 1000, squares: Squares = _NONE
) -> dict[str, Any]:
    """The same with the task's noise and pushes."""
    return _whole_episodes(trial, episodes, squares, {"events": trial.without()})


def _whole_episodes(
    trial: Trial, episodes: int, squares: Squares, settings: dict[str, Any]
) -> dict[str, Any]:
    means = trial.run(episodes, {"error": squared_error, **squares}, **settings)
    estimates = velocity_rmse(means["error"])
    estimates["survival"] = Estimate.of_share(means["survived"])
    estimates |= {name: Estimate.of_mean(np.sqrt(means[name][:, 0])) for name in squares}
    for axis, errors in zip(_AXES, means["error"].T, strict=True):
        estimates[f"pooled_{axis}"] = Estimate.of_pooled_root(errors, means["length"])
    return {"episodes": episodes, "estimates": estimates}


def fixed_commands(
    trial: Trial, planar: np.ndarray, episodes: int, measures: dict[str, Term]
) -> dict[str, np.ndarray]:
    """Means of shape (repeats, commands, values), with `episodes` rounded up to whole repeats."""
    repeats = -(-episodes // len(planar))
    commands = np.tile(np.pad(planar, ((0, 0), (0, 1))), (repeats, 1))
    settings = FIXED_COMMAND | calm(trial)
    means = trial.run(len(commands), measures, commands=commands, **settings)
    return {name: values.reshape(repeats, len(planar), -1) for name, values in means.items()}

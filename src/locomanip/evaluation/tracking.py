"""The random-command protocol of "Stay Seated", and what its other protocols share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import VELOCITY
from locomanip.core import Array, Event, State, Term
from locomanip.envs import g1_seated, task_of
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.events import Every, Push, Shove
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
_AXES = "vx", "vy", "yaw"


def is_push(event: Event) -> bool:
    """Whether it kicks the base now and then."""
    return isinstance(event, Every) and isinstance(event.event, Push | Shove)


def is_chair_geometry(event: Event) -> bool:
    """Whether it is the seated task's draw of the seat's height or of the casters' mounts."""
    return any(event is draw for draw in g1_seated.CHAIR_GEOMETRY.values())


def without(env_id: str, *kinds: Callable[[Event], bool]) -> dict[str, None]:
    """For `events=`: drops the task's draws of these kinds, whatever their names."""
    draws = task_of(env_id).randomization.items()
    return {name: None for name, event in draws if any(kind(event) for kind in kinds)}


def conditions(env_id: str) -> dict[str, Any]:
    """Those of the authors' viewer: no noise, pushes, or draws of the chair's geometry.

    The paper does not say what its own evaluation leaves out.
    """
    return {"noise": 0.0, "events": without(env_id, is_push, is_chair_geometry)}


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


def squared_seat_drift(state: State) -> Array:
    """How far the base has moved over the seat since the episode's first step, in m²."""
    start = state.memory(squared_seat_drift, 2, update=_keep_first_place)
    return squared(_place_on_seat(state) - start)


def _place_on_seat(state: State) -> Array:
    return sensors.position(state, state.task.root, chair.SEAT)[:, :2]


def _keep_first_place(state: State, place: Array) -> Array:
    return state.xp.where(state.steps[:, None] == 1, _place_on_seat(state), place)


def random_commands(trial: Trial, episodes: int = 1000) -> dict[str, Any]:
    """Whole episodes under the task's own commands."""
    return _whole_episodes(trial, episodes, conditions(trial.env_id))


def disturbed_commands(trial: Trial, episodes: int = 1000) -> dict[str, Any]:
    """The same with the task's noise and pushes."""
    return _whole_episodes(trial, episodes, {"events": without(trial.env_id, is_chair_geometry)})


def _whole_episodes(trial: Trial, episodes: int, settings: dict[str, Any]) -> dict[str, Any]:
    seated = trial.env_id == SEATED
    measures: dict[str, Term] = {"error": squared_error, "middle": lambda state: state.steps}
    if seated:
        measures["drift"] = squared_seat_drift
    means = trial.run(episodes, measures, **settings)
    estimates = velocity_rmse(means["error"])
    estimates["survival"] = Estimate.of_share(means["survived"])
    if seated:
        estimates["seat_rms"] = Estimate.of_mean(np.sqrt(means["drift"][:, 0]))
    steps = 2 * means["middle"][:, 0] - 1
    for axis, squares in zip(_AXES, means["error"].T, strict=True):
        estimates[f"pooled_{axis}"] = Estimate.of_pooled_root(squares, steps)
    paper = PAPER | {f"pooled_{axis}": PAPER[f"rmse_{axis}"] for axis in _AXES}
    return {"episodes": episodes, "estimates": estimates, "paper": paper if seated else {}}


def fixed_commands(
    trial: Trial, planar: np.ndarray, episodes: int, measures: dict[str, Term]
) -> dict[str, np.ndarray]:
    """Means of shape (repeats, commands, values), with `episodes` rounded up to whole repeats."""
    repeats = -(-episodes // len(planar))
    commands = np.tile(np.pad(planar, ((0, 0), (0, 1))), (repeats, 1))
    settings = FIXED_COMMAND | conditions(trial.env_id)
    means = trial.run(len(commands), measures, commands=commands, **settings)
    return {name: values.reshape(repeats, len(planar), -1) for name, values in means.items()}

"""Whole episodes on the chair, which also score how far the robot slides on the seat."""

from typing import Any

from locomanip import sensors
from locomanip.core import Array, State, Term
from locomanip.core.registry import task_of
from locomanip.evaluation import tracking
from locomanip.evaluation.rollouts import Trial
from locomanip.maths import squared
from locomanip.tasks.g1 import chair


def squared_seat_drift(state: State) -> Array:
    """How far the base has moved over the seat since the episode's first step, in m²."""
    start = state.memory(squared_seat_drift, 2, update=_keep_first_place)
    return squared(_place_on_seat(state) - start)


def _place_on_seat(state: State) -> Array:
    return sensors.position(state, state.task.root, chair.SEAT)[:, :2]


def _keep_first_place(state: State, place: Array) -> Array:
    return state.xp.where(state.steps[:, None] == 1, _place_on_seat(state), place)


def random_commands(trial: Trial, episodes: int = 1000) -> dict[str, Any]:
    """The generic protocol, with `seat_rms`."""
    return tracking.random_commands(trial, episodes, _drift(trial))


def disturbed_commands(trial: Trial, episodes: int = 1000) -> dict[str, Any]:
    """Likewise."""
    return tracking.disturbed_commands(trial, episodes, _drift(trial))


def _drift(trial: Trial) -> dict[str, Term]:
    """A variant may have no chair."""
    seat = task_of(trial.env_id).scene().body(chair.SEAT)
    return {"seat_rms": squared_seat_drift} if seat else {}

"""Binding terms to a state, as named ops that a backend can fuse."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np

from locomanip.core.hooks import Moment, is_eager, moment_of
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.physics import Array, Op


def call(state: State, name: str, term: Callable[..., Any], *args: Any) -> Op:
    """An op that calls `term(state, *args)` for its effect."""

    def run() -> None:
        state.enter(name)
        term(state, *args)

    return Op(name, run, is_eager(term))


def store(state: State, name: str, term: Callable[..., Array], out: Array, *args: Any) -> Op:
    """An op that writes `term(state, *args)` into `out`, and refuses to broadcast."""
    shape = tuple(out.shape)

    def run() -> None:
        state.enter(name)
        value = term(state, *args)
        if getattr(value, "shape", None) != shape:
            raise ValueError(
                f"{name} must return an array of shape {shape}, not {describe(value)}."
            )
        out[...] = value

    return Op(name, run, is_eager(term))


def events(task: Task, state: State, when: Moment, mask: Array) -> list[Op]:
    """The ops of the task's events that run at this moment."""
    return [
        call(state, f"event {name!r}", event, mask)
        for name, event in task.events.items()
        if moment_of(event) == when
    ]


def check_moments(task: Task) -> None:
    """Refuse an event that would never run."""
    for name, event in task.events.items():
        if (when := moment_of(event)) not in (valid := get_args(Moment)):
            raise ValueError(f"event {name!r} has when={when!r}. Valid values: {valid}.")


def check_finite(values: np.ndarray, columns: Mapping[str, int | slice]) -> None:
    """Name the term whose columns hold NaN or infinity."""
    if np.count_nonzero(finite := np.isfinite(values)) < values.size:
        name = next(name for name, span in columns.items() if not finite[:, span].all())
        raise ValueError(f"{name} is not finite in world {finite.all(1).argmin()}.")


def describe(value: object) -> str:
    """What a term returned, for an error message."""
    shape = getattr(value, "shape", None)
    return f"a {type(value).__name__}" if shape is None else f"shape {tuple(shape)}"

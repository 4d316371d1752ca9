"""Binding terms to a state, as named ops that a backend can fuse."""

from collections.abc import Callable
from typing import Any

from locomanip.core.state import State
from locomanip.physics import Array, Op

_MOMENTS = ("model", "reset", "posed", "step")


def call(state: State, name: str, term: Callable[..., Any], *args: Any) -> Op:
    """An op that calls `term(state, *args)` for its effect."""

    def run() -> None:
        state.enter(name)
        term(state, *args)

    return Op(name, run, getattr(term, "eager", False))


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

    return Op(name, run, getattr(term, "eager", False))


def events(state: State, when: str, mask: Array) -> list[Op]:
    """The ops of the task's events that run at this moment."""
    ops = []
    for name, event in state.task.events.items():
        moment = getattr(event, "when", "reset")
        if moment not in _MOMENTS:
            raise ValueError(f"event {name!r} has when={moment!r}. Valid values: {_MOMENTS}.")
        if moment == when:
            ops.append(call(state, f"event {name!r}", event, mask))
    return ops


def describe(value: object) -> str:
    """What a term returned, for an error message."""
    shape = getattr(value, "shape", None)
    return f"a {type(value).__name__}" if shape is None else f"shape {tuple(shape)}"

"""Weighing another term by whether the robot is to walk."""

from dataclasses import dataclass

from locomanip.commands import walking
from locomanip.core import Array, State, Term


@dataclass(frozen=True)
class Blend:
    """A term in full when walking, and a share of it at rest."""

    term: Term
    at_rest: float

    def __call__(self, state: State) -> Array:
        return self.term(state) * state.xp.where(walking(state), 1.0, self.at_rest)

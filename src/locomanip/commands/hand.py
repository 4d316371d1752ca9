"""A scripted path for a hand: to a handle, and onwards with it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from locomanip.core import VECTOR, Array, Slots, State
from locomanip.sensors import position

HAND = "hand"
"""The name under which tasks hold this command."""


@dataclass(frozen=True)
class HandPath:
    """Where the site `hand` is to be, in the world and in m. Each move eases in and out."""

    hand: str
    handle: str
    carry: Callable[[State, Array, Array], Array]
    """`carry(state, start, share)` is the point at that share of the handle's way."""
    _: KW_ONLY
    reaching: tuple[float, float] = (1.0, 4.0)
    carrying: tuple[float, float] = (5.0, 7.0)
    """When each move begins and ends, in s."""

    def __call__(self, state: State) -> Array:
        starts = state.memory((HandPath, state.term), 2, 3)
        state.put(starts, state.steps == 0, position(state, (self.hand, self.handle)))
        hand, handle = starts[:, 0], starts[:, 1]
        carried = self.carry(state, handle, _eased(state, *self.carrying))
        return hand + (carried - hand) * _eased(state, *self.reaching)

    def slots(self, state: State) -> Slots:
        """A point."""
        return VECTOR


def _eased(state: State, begin: float, end: float) -> Array:
    """(worlds, 1): from 0 to 1, smoothly."""
    share = ((state.steps[:, None] * state.dt - begin) / (end - begin)).clip(0.0, 1.0)
    return share * share * (3 - 2 * share)

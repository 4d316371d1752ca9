"""Names for the values in a row, and what a left-right mirror does to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from locomanip.core.state import State

_T = TypeVar("_T")
_OTHER_SIDE = {"left": "right", "right": "left"}
_OTHER_SIDE |= {"FL": "FR", "FR": "FL", "RL": "RR", "RR": "RL"}
_SIDE = re.compile(f"(?<![A-Za-z])({'|'.join(_OTHER_SIDE)})(?![A-Za-z])")


def twin(name: str) -> str:
    """The name on the other side of the body: `left_knee` gives `right_knee`, `FL` gives `FR`."""
    return _SIDE.sub(lambda side: _OTHER_SIDE[side[0]], name)


@dataclass(frozen=True)
class Slots:
    """In the mirror, the slot `name` holds its sign times the value of the slot `twin(name)`."""

    names: tuple[str, ...]
    signs: tuple[float, ...] | None = None
    """None if it is not known how these values mirror."""

    def __add__(self, other: Slots) -> Slots:
        signs = self.signs and other.signs and self.signs + other.signs
        return Slots(self.names + other.names, signs)

    def per(self, owners: Iterable[str]) -> Slots:
        """These slots once for each owner: `VECTOR.per(feet)` has `left_foot.x` and so on."""
        owners = tuple(owners)
        names = (".".join(filter(None, (owner, name))) for owner in owners for name in self.names)
        return Slots(tuple(names), self.signs and self.signs * len(owners))

    def mirror(self, owner: str) -> tuple[list[int], tuple[float, ...]]:
        """The order and signs for which `row[order] * signs` is the mirrored row."""
        if self.signs is None:
            raise ValueError(f"{owner} does not say how it mirrors: give it `slots` with signs.")
        if lone := [name for name in self.names if twin(name) not in self.names]:
            raise ValueError(f"{owner} cannot be mirrored: {lone} have no twin on the other side.")
        return [self.names.index(twin(name)) for name in self.names], self.signs


SCALAR = Slots(("",), (1,))
VECTOR = Slots(("x", "y", "z"), (1, -1, 1))
"""A position, a velocity or a force."""
AXIAL = Slots(("x", "y", "z"), (-1, 1, -1))
"""An angular velocity or a torque."""


def with_slots(slots: Slots | Callable[[State], Slots]) -> Callable[[_T], _T]:
    """Decorate an observation function with its slots. A class defines `slots` itself."""

    def decorate(term: Any) -> Any:
        term.slots = slots
        return term

    return decorate


def slots_of(term: object, state: State, size: int) -> Slots:
    """The slots that `term` declares, or else numbered ones that cannot be mirrored."""
    slots = getattr(term, "slots", None) or Slots(tuple(map(str, range(size))))
    return slots(state) if callable(slots) else slots

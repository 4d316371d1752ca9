"""Names for the values in a row, and what a left-right mirror does to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from locomanip.core.model.symmetry import Symmetry


def _swapping(*pairs: str) -> Callable[[str], str]:
    sides = dict(pair.split("/")[::way] for pair in pairs for way in (1, -1))
    words = re.compile(f"(?<![A-Za-z])({'|'.join(sides)})(?![a-z])(?!(?<=[A-Z])[A-Z])")
    return lambda name: words.sub(lambda side: sides[side[0]], name)


twin = _swapping("left/right", "Left/Right", "LEFT/RIGHT", "FL/FR", "RL/RR")
"""The name on the other side of the body: `left_knee` gives `right_knee`, `FL` gives `FR`."""
_SHORT = "l/r", "fl/fr", "rl/rr", "hl/hr", "bl/br", "lf/rf", "lh/rh", "lb/rb"
_likely_twin = _swapping(*_SHORT, *(pair.upper() for pair in _SHORT))
"""These letters may mean other things, so they count only where both names are there."""


@dataclass(frozen=True)
class Slots:
    """In the mirror, each slot holds its sign times the value of its twin.

    A slot that is named after a frame, as in `left_foot.x`, has the twin that the model's geometry
    gives it. For any other, it is the one whose name has the other side.
    """

    names: tuple[str, ...]
    signs: tuple[float, ...] | None = None
    """None if it is not known how these values mirror."""
    twins: tuple[str | None, ...] | None = None
    """Those that are known already."""
    obstacle: str = ""
    """Why these values have no mirror image, if that is known."""

    def __add__(self, other: Slots) -> Slots:
        signs = self.signs and other.signs and self.signs + other.signs
        twins = (*self._given, *other._given) if self.twins or other.twins else None
        return Slots(self.names + other.names, signs, twins, self.obstacle or other.obstacle)

    def per(self, owners: Iterable[str]) -> Slots:
        """These slots once for each owner: `VECTOR.per(feet)` has `left_foot.x` and so on."""
        owners = tuple(owners)
        names = (".".join(filter(None, (owner, name))) for owner in owners for name in self.names)
        twins = (own and f"{twin(owner)}.{own}" for owner in owners for own in self._given)
        signs = self.signs and self.signs * len(owners)
        return Slots(tuple(names), signs, self.twins and tuple(twins), self.obstacle)

    def mirror(self, owner: str, symmetry: Symmetry) -> tuple[list[int], tuple[float, ...]]:
        """The order and signs for which `row[order] * signs` is the mirrored row."""
        if self.obstacle:
            raise ValueError(f"{owner} cannot be mirrored: {self.obstacle}")
        if self.signs is None:
            raise ValueError(f"{owner} does not say how it mirrors: give it `slots` with signs.")
        given = zip(self.names, self._given, strict=True)
        twins = {name: known or self._twin(name, symmetry) for name, known in given}
        if lone := [name for name, other in twins.items() if twins.get(other) != name]:
            raise ValueError(f"{owner} cannot be mirrored: {lone} have no twin on the other side.")
        if len(twins) < len(self.names):
            raise ValueError(f"{owner} cannot be mirrored: two of its slots have one name.")
        return [self.names.index(other) for other in twins.values()], self.signs

    @property
    def _given(self) -> tuple[str | None, ...]:
        return self.twins or (None,) * len(self.names)

    def _twin(self, name: str, symmetry: Symmetry) -> Any:
        frame = _frame_of(name, symmetry)
        if frame is None:
            likely = _likely_twin(name)
            return likely if twin(name) == name and likely in self.names else twin(name)
        frames = filter(None, (_frame_of(other, symmetry) for other in self.names))
        other = symmetry.twin(frame, dict.fromkeys(frames))
        return other and other + twin(name.removeprefix(frame))


def _frame_of(slot: str, symmetry: Symmetry) -> str | None:
    """A frame's own name may hold dots too."""
    while slot and symmetry.frame(slot) is None:
        slot = slot.rpartition(".")[0]
    return slot or None


SCALAR = Slots(("",), (1,))
VECTOR = Slots(("x", "y", "z"), (1, -1, 1))
"""A position, a velocity or a force."""
AXIAL = Slots(("x", "y", "z"), (-1, 1, -1))
"""An angular velocity or a torque."""

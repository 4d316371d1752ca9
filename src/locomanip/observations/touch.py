"""What a tactile pad feels."""

from dataclasses import dataclass

from locomanip.core import Array, Slots, State
from locomanip.sensors import TactilePad


@dataclass(frozen=True)
class Taxels:
    """The normal force on each of a pad's taxels, in N, row by row."""

    pad: TactilePad

    def __call__(self, state: State) -> Array:
        return self.pad.taxels(state)


@dataclass(frozen=True)
class Touch:
    """A pad's descriptor: the area, angle and centre of its active taxels."""

    pad: TactilePad
    slots = Slots(("area", "angle", "u", "v"))

    def __call__(self, state: State) -> Array:
        return self.pad.descriptor(state)

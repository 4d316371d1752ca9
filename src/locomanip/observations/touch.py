"""What a tactile pad feels."""

from dataclasses import dataclass

from locomanip.commands import TOUCH
from locomanip.commands.plan import TOUCH_SLOTS
from locomanip.core import Array, State
from locomanip.sensors import TactilePad
from locomanip.sensors.touch import difference


@dataclass(frozen=True)
class Taxels:
    """The normal force on each of a pad's taxels, in N, row by row."""

    pad: TactilePad

    def __call__(self, state: State) -> Array:
        return self.pad.taxels(state)


@dataclass(frozen=True)
class TaxelMaps:
    """The normal force on each taxel of each pad, in N."""

    pads: tuple[TactilePad, ...]

    def __call__(self, state: State) -> Array:
        return state.xp.stack([pad.taxels(state) for pad in self.pads], 1)


@dataclass(frozen=True)
class Touch:
    """A pad's descriptor: the area, angle and centre of its active taxels."""

    pad: TactilePad
    slots = TOUCH_SLOTS

    def __call__(self, state: State) -> Array:
        return self.pad.descriptor(state)


@dataclass(frozen=True)
class TouchError:
    """The touch command minus a pad's descriptor, the short way round for the angle."""

    pad: TactilePad
    slots = TOUCH_SLOTS

    def __call__(self, state: State) -> Array:
        return difference(state.xp, state.commands[TOUCH], self.pad.descriptor(state))

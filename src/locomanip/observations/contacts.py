"""Who touches what, how hard, and since when."""

from dataclasses import dataclass

from locomanip.core import SCALAR, VECTOR, Array, Slots, State
from locomanip.sensors import Contacts


@dataclass(frozen=True)
class _PerPart:
    contacts: Contacts
    _each = SCALAR

    def slots(self, state: State) -> Slots:
        """The same slots for each part."""
        return self._each.per(self.contacts.parts)


class ContactFlags(_PerPart):
    """1 for each part that is in contact."""

    def __call__(self, state: State) -> Array:
        return self.contacts.touching(state)


class ContactForces(_PerPart):
    """sign(f) log(1 + |f|) of the force on each part, in world axes, with f in N."""

    _each = VECTOR

    def __call__(self, state: State) -> Array:
        force = self.contacts.force(state)
        return state.xp.copysign(state.xp.log1p(abs(force)), force)


class AirTime(_PerPart):
    """Time since each part last touched, in s."""

    def __call__(self, state: State) -> Array:
        return self.contacts.phase(state).clip(0.0, None) * state.dt

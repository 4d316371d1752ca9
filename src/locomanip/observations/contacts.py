"""Who touches what, how hard, and since when."""

from dataclasses import dataclass

from locomanip.core import SCALAR, VECTOR, Array, Sensor, Slots, State
from locomanip.maths import rotate, squared
from locomanip.sensors import Contacts, orientation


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


@dataclass(frozen=True)
class Pressed(_PerPart):
    """1 for each part that bears more than `force`, in N; 0 at an episode's start."""

    force: float

    def __call__(self, state: State) -> Array:
        return (squared(self.contacts.force(state)) > self.force**2) & (state.steps[:, None] > 0)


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


@dataclass(frozen=True)
class Loads:
    """The step's mean force from outside on some massless end bodies, in N and world axes."""

    sites: tuple[str, ...]
    """One on each body."""
    names: tuple[str, ...]
    """What the slots call them."""

    def __call__(self, state: State) -> Array:
        from_parent = state.read(Sensor("force", self.sites, types=("site",)), substeps=True)
        return -rotate(state.xp, orientation(state, self.sites), from_parent.mean(1))

    def slots(self, state: State) -> Slots:
        """Three per body."""
        return VECTOR.per(self.names)

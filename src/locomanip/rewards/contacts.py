"""What touches, and how hard. F is the force on a foot, in N, and x⁺ is max(x, 0)."""

from dataclasses import dataclass

from locomanip.commands import command_size
from locomanip.core import Array, Sensor, State
from locomanip.maths import length, squared
from locomanip.sensors import Contacts, linear_velocity
from locomanip.sensors.contacts import FORCE, STRONGEST


@dataclass(frozen=True)
class Touching:
    """1 if any of the parts touched during the step."""

    contacts: Contacts

    def __call__(self, state: State) -> Array:
        return (self.contacts.phase(state) < 0).any(-1)


@dataclass(frozen=True)
class Collisions:
    """The number of parts that touched during the step."""

    contacts: Contacts

    def __call__(self, state: State) -> Array:
        return self.contacts.touched(state).sum(-1)


@dataclass(frozen=True)
class SelfCollision:
    """The number of physics substeps with a self-contact stronger than `force`, in N."""

    force: float = 10.0

    def __call__(self, state: State) -> Array:
        root, subtree = state.task.root, ("xbody",)
        strongest = Sensor("contact", root, root, subtree, subtree, 3, (FORCE, STRONGEST, 1))
        count = (squared(state.read(strongest, substeps=True)) > self.force**2).sum(-1)
        return count / state.task.refinement


@dataclass(frozen=True)
class _OfFeet:
    feet: Contacts
    """Of bodies."""


class FeetLifted(_OfFeet):
    """The number of feet with F_z < 0.1."""

    def __call__(self, state: State) -> Array:
        return (self.feet.force(state)[..., 2] < 0.1).sum(-1)


class Flight(_OfFeet):
    """The share of the step's physics substeps in which no foot has F_z > 0."""

    def __call__(self, state: State) -> Array:
        return (1.0 * ~(self.feet.force(state, substeps=True)[..., 2] > 0).any(-1)).mean(1)


class Stumble(_OfFeet):
    """1 if a foot has |F_xy| > 3 |F_z|."""

    def __call__(self, state: State) -> Array:
        force = self.feet.force(state)
        return (length(force[..., :2]) > 3 * abs(force[..., 2])).any(-1)


@dataclass(frozen=True)
class FootOverload(_OfFeet):
    """Σ (|F| - limit)⁺ over the feet."""

    limit: float

    def __call__(self, state: State) -> Array:
        return (length(self.feet.force(state)) - self.limit).clip(0.0, None).sum(-1)


@dataclass(frozen=True)
class FootJerk:
    """Σ |F[t] - F[t-1]| over the feet, from `after` seconds into the episode."""

    feet: Contacts
    after: float = 1.0

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous((FootJerk, self.feet), self.feet.force)
        return length(now - before).sum(-1) * (state.steps >= round(self.after / state.dt))


@dataclass(frozen=True)
class Landing:
    """Σ of the peak force on the feet that touch down in this step, in N, when moving."""

    contacts: Contacts
    moving_above: float = 0.1

    def __call__(self, state: State) -> Array:
        peak = state.xp.amax(squared(self.contacts.force(state, substeps=True)), 1) ** 0.5
        landed = self.contacts.phase(state) == -1
        return (peak * landed).sum(-1) * (command_size(state) > self.moving_above)


class HardLanding(_OfFeet):
    """Σ (-v_z)⁺ (F_z - 50)⁺ over the feet, in W."""

    def __call__(self, state: State) -> Array:
        sinking = (-linear_velocity(state, self.feet.parts)[..., 2]).clip(0.0, None)
        return (sinking * (self.feet.force(state)[..., 2] - 50.0).clip(0.0, None)).sum(-1)

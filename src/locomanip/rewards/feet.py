"""Where the feet are, and how they slide. v is a foot's velocity, and x⁺ is max(x, 0)."""

from dataclasses import dataclass

from locomanip.commands import command_size, walking
from locomanip.core import Array, State
from locomanip.maths import length, squared, variance
from locomanip.sensors import Contacts, ground, linear_velocity, position


@dataclass(frozen=True)
class Spacing:
    """(low - d)⁺ + (d - high)⁺, with d the sum of the pairs' sideways gaps in the base's frame."""

    pairs: tuple[str, ...]
    """Frames, left and right in turn."""
    low: float
    high: float

    def __call__(self, state: State) -> Array:
        sideways = position(state, self.pairs, state.task.root)[..., 1]
        gap = abs(sideways[:, ::2] - sideways[:, 1::2]).sum(-1)
        return abs(gap - gap.clip(self.low, self.high))


@dataclass(frozen=True)
class _OfSoles:
    points: tuple[str, ...]
    """Sites along the left sole, then their twins."""

    def _soles(self, state: State) -> Array:
        return position(state, self.points).reshape(state.num_worlds, 2, -1, 3)


class FeetSplayed(_OfSoles):
    """The sample variance of the distances between twin points of the soles, in m²."""

    def __call__(self, state: State) -> Array:
        soles = self._soles(state)
        return variance(length(soles[:, 0] - soles[:, 1]))


class FeetTilted(_OfSoles):
    """Σ over the feet of the sample variance of the heights of a sole's points, in m²."""

    def __call__(self, state: State) -> Array:
        return variance(self._soles(state)[..., 2]).sum(-1)


@dataclass(frozen=True)
class FootClearance:
    """Σ |z - height| |v_xy| over the feet, in m²/s, when moving."""

    feet: tuple[str, ...]
    height: float = 0.1
    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        velocity = linear_velocity(state, self.feet)
        speed = state.xp.hypot(velocity[..., 0], velocity[..., 1])
        miss = abs(ground.heights(state, self.feet) - self.height)
        return (miss * speed).sum(-1) * (command_size(state) > self.moving_above)


@dataclass(frozen=True)
class LowFeet:
    """(height - |h|)⁺, with h the vector of these feet's heights over the ground, when walking."""

    feet: tuple[str, ...]
    height: float = 0.1

    def __call__(self, state: State) -> Array:
        lifted = ground.heights(state, self.feet) - ground.ground_level(state)[:, None]
        return (self.height - length(lifted)).clip(0.0, None) * walking(state)


@dataclass(frozen=True)
class FootTravel:
    """Σ |v_xy| over the feet, in m/s. With `contacts`, only over those with F_z > 1 N."""

    feet: tuple[str, ...]
    contacts: Contacts | None = None

    def __call__(self, state: State) -> Array:
        speeds = length(linear_velocity(state, self.feet)[..., :2])
        if self.contacts is not None:
            speeds = speeds * (self.contacts.force(state)[..., 2] > 1.0)
        return speeds.sum(-1)


@dataclass(frozen=True)
class FootSlip:
    """Σ |v_xy|² over the feet that touch the ground, in m²/s², when moving."""

    feet: tuple[str, ...]
    contacts: Contacts
    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        slip = squared(linear_velocity(state, self.feet)[..., :2])
        planted = self.contacts.phase(state) < 0
        return (slip * planted).sum(-1) * (command_size(state) > self.moving_above)


@dataclass(frozen=True)
class FootDrag:
    """Σ |v|₁ over the feet that touch."""

    feet: Contacts
    """Of geoms, each with a site of its name."""

    def __call__(self, state: State) -> Array:
        speeds = abs(linear_velocity(state, self.feet.parts)).sum(-1)
        return (speeds * self.feet.touching(state)).sum(-1)

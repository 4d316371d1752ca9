"""How a biped stands. F is the ground's force on a foot, in N, and x⁺ is max(x, 0)."""

from dataclasses import dataclass

from locomanip.core import Array, State
from locomanip.maths import length, variance
from locomanip.sensors import Contacts, linear_velocity, position
from locomanip.sensors.ground import heights
from locomanip.sensors.joints import finite_ranges, joint_index


@dataclass(frozen=True)
class StanceHeight:
    """exp(-4 |h - height|), with h the base's height over the lower ankle, plus `ankle`, in m."""

    feet: tuple[str, ...]
    height: float
    ankle: float

    def __call__(self, state: State) -> Array:
        floor = state.xp.amin(position(state, self.feet)[..., 2], -1) - self.ankle
        return state.xp.exp(-4 * abs(position(state, state.task.root)[:, 2] - floor - self.height))


@dataclass(frozen=True)
class KneeShaping:
    """Σ |(n - 0.5) (z - height)|, with n a knee's share of its range and z the base's height."""

    knees: tuple[str, ...]
    height: float

    def __call__(self, state: State) -> Array:
        columns = joint_index(state, self.knees)
        low, high = finite_ranges(state, self.knees)
        bend = (state.joint_pos[:, columns] - low) / (high - low)
        return abs(bend - 0.5).sum(-1) * abs(heights(state, state.task.root) - self.height)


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
class _OfFeet:
    feet: Contacts
    """Of bodies."""


class FeetLifted(_OfFeet):
    """The number of feet with F_z < 0.1."""

    def __call__(self, state: State) -> Array:
        return (self.feet.force(state)[..., 2] < 0.1).sum(-1)


class FeetSliding(_OfFeet):
    """Σ |v_xy| over the feet with F_z > 1, in m/s."""

    def __call__(self, state: State) -> Array:
        speed = length(linear_velocity(state, self.feet.parts)[..., :2])
        return (speed * (self.feet.force(state)[..., 2] > 1.0)).sum(-1)


class Stumble(_OfFeet):
    """1 if a foot has |F_xy| > 3 |F_z|."""

    def __call__(self, state: State) -> Array:
        force = self.feet.force(state)
        return (length(force[..., :2]) > 3 * abs(force[..., 2])).any(-1)


class HardLanding(_OfFeet):
    """Σ (-v_z)⁺ (F_z - 50)⁺ over the feet, in W."""

    def __call__(self, state: State) -> Array:
        sinking = (-linear_velocity(state, self.feet.parts)[..., 2]).clip(0.0, None)
        return (sinking * (self.feet.force(state)[..., 2] - 50.0).clip(0.0, None)).sum(-1)


@dataclass(frozen=True)
class FootOverload(_OfFeet):
    """Σ (|F| - limit)⁺ over the feet."""

    limit: float

    def __call__(self, state: State) -> Array:
        return (length(self.feet.force(state)) - self.limit).clip(0.0, None).sum(-1)

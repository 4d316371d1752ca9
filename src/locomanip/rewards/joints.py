"""Joint angles q, against the default pose and against their limits."""

from collections.abc import Mapping
from dataclasses import dataclass

from locomanip.commands import command_size, walking
from locomanip.core import Array, State
from locomanip.core.frozen import freeze_fields
from locomanip.maths import squared
from locomanip.sensors import ground
from locomanip.sensors.joints import finite_ranges, joint_ranges, of_joints


@dataclass(frozen=True, eq=False)
class Posture:
    """exp(-mean(((q - pose) / tolerance)²)), with a tolerance per joint in rad."""

    tolerance: Mapping[str, float]
    """By patterns of joint names. Joints that match none are free."""
    resting_tolerance: float | None = None
    """Replaces them all while the command asks to rest."""
    moving_above: float = 0.05

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __call__(self, state: State) -> Array:
        stiffness = state.constant(self, lambda: self._stiffness(state))
        if self.resting_tolerance is not None:
            moving = command_size(state) > self.moving_above
            stiffness = state.xp.where(moving[:, None], stiffness, 1 / self.resting_tolerance)
        return state.xp.exp(squared((state.joint_pos - state.pose) * stiffness) / -len(state.pose))

    def _stiffness(self, state: State) -> Array:
        return state.per_joint({pattern: 1 / value for pattern, value in self.tolerance.items()})


@dataclass(frozen=True)
class Deviation:
    """Σ (q - pose)² over the joints, in rad²."""

    joints: tuple[str, ...] | None = None
    """All of the robot's by default."""
    moving_above: float | None = None
    """If given, it counts only while the velocity command is no larger than this."""

    def __call__(self, state: State) -> Array:
        cost = squared(of_joints(state, state.joint_pos - state.pose, self.joints))
        if self.moving_above is None:
            return cost
        return cost * (command_size(state) <= self.moving_above)


@dataclass(frozen=True)
class NearPose:
    """exp(-rate Σ |q - pose|) over the joints, times `walking` when the command asks to move."""

    joints: tuple[str, ...]
    rate: float = 0.05
    walking: float = 1.5

    def __call__(self, state: State) -> Array:
        away = of_joints(state, abs(state.joint_pos - state.pose), self.joints).sum(-1)
        return state.xp.exp(-self.rate * away) * (1 + (self.walking - 1) * walking(state))


@dataclass(frozen=True)
class LegPosture:
    """At rest: |q - q_default|² + 0.1 |Δq|² over the step, in rad."""

    joints: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous(self, self._offsets)
        return (squared(now) + 0.1 * squared(now - before)) * ~walking(state)

    def _offsets(self, state: State) -> Array:
        return of_joints(state, state.joint_pos - state.pose, self.joints)


@dataclass(frozen=True)
class KneeShaping:
    """Σ |(n - 0.5) (z - height)|, with n a knee's share of its range and z the base's height."""

    knees: tuple[str, ...]
    height: float

    def __call__(self, state: State) -> Array:
        low, high = finite_ranges(state, self.knees)
        bend = (of_joints(state, state.joint_pos, self.knees) - low) / (high - low)
        return abs(bend - 0.5).sum(-1) * abs(ground.heights(state, state.task.root) - self.height)


@dataclass(frozen=True)
class JointLimits:
    """Σ distance outside the central `share` of each joint's range, in rad."""

    share: float = 0.9
    joints: tuple[str, ...] | None = None
    """All of the robot's by default."""

    def __call__(self, state: State) -> Array:
        centre, reach = state.constant(self, lambda: self._ranges(state))
        beyond = of_joints(state, abs(state.joint_pos - centre) - reach, self.joints)
        return beyond.clip(0.0, None).sum(-1)

    def _ranges(self, state: State) -> tuple[Array, Array]:
        xp, (low, high) = state.xp, joint_ranges(state)
        limited = xp.isfinite(low)
        centre, reach = (low + high) / 2, self.share * (high - low) / 2
        return xp.where(limited, centre, 0.0), xp.where(limited, reach, xp.inf)

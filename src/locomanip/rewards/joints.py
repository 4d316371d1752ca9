"""Joint angles q, their limits, and the smoothness of actions a."""

from collections.abc import Mapping
from dataclasses import dataclass

from locomanip.commands import command_size, walking
from locomanip.core import Array, State
from locomanip.core.frozen import freeze_fields
from locomanip.maths import squared
from locomanip.sensors.joints import joint_index, joint_ranges


def joint_acceleration(state: State) -> Array:
    """Σ q̈² in the last physics substep, with q̈ in rad/s²."""
    return squared(state.joint_acc)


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

    joints: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return squared((state.joint_pos - state.pose)[:, joint_index(state, self.joints)])


@dataclass(frozen=True)
class NearPose:
    """exp(-rate Σ |q - pose|) over the joints, times `walking` when the command asks to move."""

    joints: tuple[str, ...]
    rate: float = 0.05
    walking: float = 1.5

    def __call__(self, state: State) -> Array:
        away = abs(state.joint_pos - state.pose)[:, joint_index(state, self.joints)].sum(-1)
        return state.xp.exp(-self.rate * away) * (1 + (self.walking - 1) * walking(state))


@dataclass(frozen=True)
class KeepStill:
    """Σ (q - pose)², in rad², when not moving."""

    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        return squared(state.joint_pos - state.pose) * (command_size(state) <= self.moving_above)


@dataclass(frozen=True)
class JointLimits:
    """Σ distance outside the central `share` of each joint's range, in rad."""

    share: float = 0.9
    joints: tuple[str, ...] | None = None
    """All of the robot's by default."""

    def __call__(self, state: State) -> Array:
        centre, reach = state.constant(self, lambda: self._ranges(state))
        columns = joint_index(state, self.joints) if self.joints else slice(None)
        return (abs(state.joint_pos - centre) - reach)[:, columns].clip(0.0, None).sum(-1)

    def _ranges(self, state: State) -> tuple[Array, Array]:
        xp, (low, high) = state.xp, joint_ranges(state)
        limited = xp.isfinite(low)
        centre, reach = (low + high) / 2, self.share * (high - low) / 2
        return xp.where(limited, centre, 0.0), xp.where(limited, reach, xp.inf)


@dataclass(frozen=True)
class ActionRate:
    """Σ (scale (a[t] - a[t-1]))², where `scale` converts to a paper's action units."""

    scale: float = 1.0

    def __call__(self, state: State) -> Array:
        return squared(state.action - state.actions[:, 1]) * self.scale**2


@dataclass(frozen=True)
class ActionAcceleration:
    """Σ (scale (a[t] - 2 a[t-1] + a[t-2]))², where `scale` converts to a paper's action units."""

    scale: float = 1.0

    def __call__(self, state: State) -> Array:
        actions = state.actions
        return squared(state.action - 2 * actions[:, 1] + actions[:, 2]) * self.scale**2

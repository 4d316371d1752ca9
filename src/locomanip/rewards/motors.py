"""Joint speeds dq, motor torques τ and position targets q*."""

from collections.abc import Mapping
from dataclasses import dataclass

from locomanip.core import (
    Array,
    State,
)
from locomanip.core.frozen import freeze_fields
from locomanip.maths import squared
from locomanip.sensors.joints import joint_ranges, joint_torque, of_joints
from locomanip.sensors.servos import joint_targets, servos, torque_ranges


@dataclass(frozen=True)
class _OfJoints:
    joints: tuple[str, ...] | None = None
    """All of the robot's by default."""

    def _names(self, state: State) -> tuple[str, ...]:
        return self.joints or tuple(state.task.pose)

    def _own(self, state: State, values: Array) -> Array:
        return of_joints(state, values, self._names(state))

    def _targets(self, state: State) -> Array:
        return joint_targets(state, self._names(state))


class JointSpeed(_OfJoints):
    """Σ dq² over the joints, in rad²/s²."""

    def __call__(self, state: State) -> Array:
        return squared(self._own(state, state.joint_vel))


@dataclass(frozen=True, eq=False)
class SpeedLimits:
    """Σ (|dq| - share limit)⁺, in rad/s."""

    limits: Mapping[str, float]
    """By patterns of joint names. Joints that match none are free."""
    share: float = 0.8

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __call__(self, state: State) -> Array:
        limits = state.per_joint({"": float("inf"), **self.limits})
        return (abs(state.joint_vel) - self.share * limits).clip(0.0, None).sum(-1)


def joint_acceleration(state: State) -> Array:
    """Σ q̈² in the last physics substep, with q̈ in rad/s²."""
    return squared(state.joint_acc)


class SpeedChange(_OfJoints):
    """Σ (Δdq / dt)² over the joints and a whole control step, in rad²/s⁴."""

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous(SpeedChange, lambda state: state.joint_vel)
        return squared(self._own(state, now - before)) / state.dt**2


class Torque(_OfJoints):
    """Σ τ² over the joints, in N² m²."""

    def __call__(self, state: State) -> Array:
        return squared(self._own(state, joint_torque(state)))


class TorqueChange(_OfJoints):
    """Σ (τ[t] - τ[t-1])² over the joints, in N² m²."""

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous(TorqueChange, joint_torque)
        return squared(self._own(state, now - before))


class Effort(_OfJoints):
    """Σ (τ / kp)² over the joints, in rad²."""

    def __call__(self, state: State) -> Array:
        gains = state.constant(
            self, lambda: state.array(tuple(own.kp for own in servos(state, self._names(state))))
        )
        return squared(self._own(state, joint_torque(state)) / gains)


@dataclass(frozen=True)
class TorqueLimits(_OfJoints):
    """Σ (|τ| - share limit)⁺ over the joints, in N m."""

    share: float = 0.95

    def __call__(self, state: State) -> Array:
        torque, (low, high) = joint_torque(state), self.share * torque_ranges(state)
        excess = state.xp.maximum(torque - high, low - torque)
        return self._own(state, excess).clip(0.0, None).sum(-1)


def power(state: State) -> Array:
    """Σ |τ dq|, in W."""
    return abs(joint_torque(state) * state.joint_vel).sum(-1)


class NetPower(_OfJoints):
    """|Σ τ dq| over the joints, in W."""

    def __call__(self, state: State) -> Array:
        return abs(self._own(state, joint_torque(state) * state.joint_vel).sum(-1))


class TargetError(_OfJoints):
    """Σ (q* - q)² over the joints, in rad²."""

    def __call__(self, state: State) -> Array:
        return squared(self._targets(state) - self._own(state, state.joint_pos))


class TargetOvershoot(_OfJoints):
    """Σ distance of q* beyond the joints' ranges, in rad."""

    def __call__(self, state: State) -> Array:
        (low, high), targets = self._own(state, joint_ranges(state)), self._targets(state)
        return abs(targets - targets.clip(low, high)).sum(-1)

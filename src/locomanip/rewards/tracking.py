"""Following commands. The command u and the base's velocities v and w are in its own frame."""

from dataclasses import dataclass

from locomanip.commands import TOUCH, VELOCITY
from locomanip.commands.gripper import goal_point
from locomanip.core import Array, State
from locomanip.maths import squared
from locomanip.sensors import TactilePad, local_angular_velocity, local_linear_velocity, position
from locomanip.sensors.touch import difference


@dataclass(frozen=True)
class LinearTracking:
    """exp(-(|u_xy - v_xy|² + v_z²) / width), with v in m/s."""

    width: float = 0.25

    def __call__(self, state: State) -> Array:
        target = state.commands[VELOCITY] * state.array((1.0, 1.0, 0.0))
        error = target - local_linear_velocity(state, state.task.root)
        return state.xp.exp(squared(error) / -self.width)


def planar_error(state: State) -> Array:
    """|u_xy - v_xy|², with v in m/s."""
    error = state.commands[VELOCITY] - local_linear_velocity(state, state.task.root)
    return squared(error[:, :2])


@dataclass(frozen=True)
class PlanarTracking:
    """exp(-|u_xy - v_xy|² / width), with v in m/s."""

    width: float = 0.2

    def __call__(self, state: State) -> Array:
        return state.xp.exp(planar_error(state) / -self.width)


@dataclass(frozen=True)
class YawTracking:
    """exp(-((u_yaw - w_z)² + wobble |w_xy|²) / width), with w in rad/s."""

    width: float = 0.2
    wobble: float = 0.05

    def __call__(self, state: State) -> Array:
        rate = local_angular_velocity(state, state.task.root)
        error = state.commands[VELOCITY][:, 2] - rate[:, 2]
        return state.xp.exp((error * error + self.wobble * squared(rate[:, :2])) / -self.width)


@dataclass(frozen=True)
class GripperTracking:
    """exp(-|e|₁ / width), with e from the gripper to its goal, in m and world axes."""

    gripper: str
    width: float = 0.5

    def __call__(self, state: State) -> Array:
        error = goal_point(state) - position(state, self.gripper)
        return state.xp.exp(abs(error).sum(-1) / -self.width)


@dataclass(frozen=True)
class CloseTracking:
    """exp(-|e|² / width), with e in m. At curriculum level 0 the width is `easiest`."""

    gripper: str
    width: float = 0.0005
    easiest: float = 0.005

    def __call__(self, state: State) -> Array:
        width = self.easiest * (self.width / self.easiest) ** state.curriculum
        return state.xp.exp(squared(goal_point(state) - position(state, self.gripper)) / -width)


@dataclass(frozen=True)
class TouchTracking:
    """exp(-|s_command - s|² / width), with s a pad's descriptor."""

    pad: TactilePad
    width: float = 0.05

    def __call__(self, state: State) -> Array:
        error = difference(state.xp, state.commands[TOUCH], self.pad.descriptor(state))
        return state.xp.exp(squared(error) / -self.width)

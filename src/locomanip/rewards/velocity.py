"""Following a velocity command u. v and w are the base's velocities in its own frame."""

from dataclasses import dataclass

from locomanip.commands import VELOCITY
from locomanip.core import Array, State
from locomanip.maths import squared
from locomanip.sensors import local_angular_velocity, local_linear_velocity


@dataclass(frozen=True)
class LinearTracking:
    """exp(-(|u_xy - v_xy|² + bounce v_z²) / width), with v in m/s."""

    width: float = 0.25
    bounce: float = 1.0

    def __call__(self, state: State) -> Array:
        target = state.commands[VELOCITY] * state.array((1.0, 1.0, 0.0))
        error = target - local_linear_velocity(state, state.task.root)
        return state.xp.exp(
            squared(error * state.array((1.0, 1.0, self.bounce**0.5))) / -self.width
        )


def planar_error(state: State) -> Array:
    """|u_xy - v_xy|², with v in m/s."""
    error = state.commands[VELOCITY] - local_linear_velocity(state, state.task.root)
    return squared(error[:, :2])


@dataclass(frozen=True)
class YawTracking:
    """exp(-((u_yaw - w_z)² + wobble |w_xy|²) / width), with w in rad/s."""

    width: float = 0.2
    wobble: float = 0.05

    def __call__(self, state: State) -> Array:
        rate = local_angular_velocity(state, state.task.root)
        error = state.commands[VELOCITY][:, 2] - rate[:, 2]
        return state.xp.exp((error * error + self.wobble * squared(rate[:, :2])) / -self.width)

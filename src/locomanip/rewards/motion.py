"""Motion that no command asks for. v and w are the base's velocities in its own frame."""

from dataclasses import dataclass

from locomanip.commands import walking
from locomanip.core import Array, Sensor, State
from locomanip.maths import length, squared
from locomanip.sensors import (
    angular_velocity,
    linear_velocity,
    local_angular_velocity,
    local_linear_velocity,
)


def vertical_speed(state: State) -> Array:
    """v_z² of the base in its own axes, with v in m/s."""
    return local_linear_velocity(state, state.task.root)[:, 2] ** 2


@dataclass(frozen=True)
class TiltRate:
    """|w_xy|² of the frame, with w in rad/s."""

    frame: str
    own_axes: bool = False
    """Whether w is in the frame's own axes, as a gyroscope reads it, or in the world's."""

    def __call__(self, state: State) -> Array:
        read = local_angular_velocity if self.own_axes else angular_velocity
        return squared(read(state, self.frame)[:, :2])


def angular_momentum(state: State) -> Array:
    """|L|² of the robot about its centre of mass, with L in kg m²/s."""
    return squared(state.read(Sensor("subtreeangmom", state.task.root, None, ("body",))))


def base_motion(state: State) -> Array:
    """At rest: 0.2 |v_xy|² + 0.5 |w|², in m/s and rad/s."""
    twist = _twist(state)
    return (0.2 * squared(twist[:, :2]) + 0.5 * squared(twist[:, 2:])) * ~walking(state)


def base_jolt(state: State) -> Array:
    """At rest: |Δv_xy|² + |Δw|² over the step."""
    now, before = state.with_previous(_twist, _twist)
    return squared(now - before) * ~walking(state)


def _twist(state: State) -> Array:
    planar = local_linear_velocity(state, state.task.root)[:, :2]
    return state.xp.hstack((planar, local_angular_velocity(state, state.task.root)))


@dataclass(frozen=True)
class Restlessness:
    """At rest: |(v, w / turn_rate)| plus the feet's mean speed, in m/s."""

    feet: tuple[str, ...]
    turn_rate: float = 3.0
    """The rad/s that count as 1 m/s."""

    def __call__(self, state: State) -> Array:
        base = squared(local_linear_velocity(state, state.task.root))
        base = base + squared(local_angular_velocity(state, state.task.root)) / self.turn_rate**2
        feet = length(linear_velocity(state, self.feet)).mean(-1)
        return (base**0.5 + feet) * ~walking(state)

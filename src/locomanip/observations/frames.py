"""Poses and velocities of bodies and sites."""

from dataclasses import dataclass

from locomanip import sensors
from locomanip.core import AXIAL, SCALAR, VECTOR, Array, Slots, State


@dataclass(frozen=True)
class AngularVelocity:
    """A gyroscope's reading, in rad/s."""

    frame: str
    slots = AXIAL

    def __call__(self, state: State) -> Array:
        return sensors.local_angular_velocity(state, self.frame)


@dataclass(frozen=True)
class LinearVelocity:
    """Velocity over the ground in the frame's own axes, in m/s."""

    frame: str
    slots = VECTOR

    def __call__(self, state: State) -> Array:
        return sensors.local_linear_velocity(state, self.frame)


@dataclass(frozen=True)
class Gravity:
    """The direction of gravity in the frame's axes, a unit vector."""

    frame: str
    slots = VECTOR

    def __call__(self, state: State) -> Array:
        return -sensors.up(state, self.frame)


@dataclass(frozen=True)
class Heights:
    """Height of each frame above the floor, in m."""

    frames: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return sensors.position(state, self.frames)[..., 2]

    def slots(self, state: State) -> Slots:
        """One per frame."""
        return SCALAR.per(self.frames)


@dataclass(frozen=True)
class RelativePose:
    """A frame's position, in m, and its x and y axes, as seen from another frame."""

    frame: str
    reference: str
    # The mirror also turns the frame's own y axis around, to keep it right-handed.
    slots = VECTOR.per(("position", "x_axis")) + AXIAL.per(("y_axis",))

    def __call__(self, state: State) -> Array:
        axes = (sensors.axis(state, which, self.frame, self.reference) for which in "xy")
        return state.xp.hstack((sensors.position(state, self.frame, self.reference), *axes))


@dataclass(frozen=True)
class RelativeVelocity:
    """A frame's linear and angular velocity as seen from another frame, in m/s and rad/s."""

    frame: str
    reference: str
    slots = VECTOR.per(("linear",)) + AXIAL.per(("angular",))

    def __call__(self, state: State) -> Array:
        readers = sensors.linear_velocity, sensors.angular_velocity
        return state.xp.hstack([read(state, self.frame, self.reference) for read in readers])

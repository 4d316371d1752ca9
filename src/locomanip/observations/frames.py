"""Poses and velocities of bodies and sites."""

from dataclasses import dataclass

import numpy as np

from locomanip import sensors
from locomanip.core import AXIAL, SCALAR, VECTOR, Array, Slots, State
from locomanip.sensors.ground import heights


def in_own_axes(state: State, frame: str, *, axial: bool = False, placed: bool = False) -> Slots:
    """The slots of a vector in a frame's axes, however that frame is mounted.

    Args:
        state: For the model.
        frame: A site or a body.
        axial: Whether it is an angular velocity or a torque.
        placed: Whether it depends on where the frame is, as a velocity does.
    """
    names, matrix = VECTOR.names, state.symmetry.own_axes(frame, placed=placed)
    if matrix is None:
        return Slots(names, obstacle=f"the frame {frame!r} is not its own mirror image.")
    signs = (-1 if axial else 1) * matrix.sum(1).astype(int)
    return Slots(names, tuple(signs.tolist()), tuple(names[i] for i in abs(matrix).argmax(1)))


def _if_square(state: State, slots: Slots, *frames: str) -> Slots:
    """These slots, if each frame lies in the mirror's plane with its y axis across it."""
    for frame in frames:
        matrix = state.symmetry.own_axes(frame, placed=True)
        if matrix is None or not np.array_equal(matrix.diagonal(), VECTOR.signs or ()):
            return Slots(slots.names, obstacle=f"{frame!r} does not lie square in the mirror.")
    return slots


@dataclass(frozen=True)
class AngularVelocity:
    """A gyroscope's reading, in rad/s."""

    frame: str

    def __call__(self, state: State) -> Array:
        return sensors.local_angular_velocity(state, self.frame)

    def slots(self, state: State) -> Slots:
        """Along the frame's axes."""
        return in_own_axes(state, self.frame, axial=True)


@dataclass(frozen=True)
class LinearVelocity:
    """Velocity over the ground in the frame's own axes, in m/s."""

    frame: str

    def __call__(self, state: State) -> Array:
        return sensors.local_linear_velocity(state, self.frame)

    def slots(self, state: State) -> Slots:
        """Along the frame's axes."""
        return in_own_axes(state, self.frame, placed=True)


@dataclass(frozen=True)
class Gravity:
    """The direction of gravity in the frame's axes, a unit vector."""

    frame: str

    def __call__(self, state: State) -> Array:
        return -sensors.up(state, self.frame)

    def slots(self, state: State) -> Slots:
        """Along the frame's axes."""
        return in_own_axes(state, self.frame)


@dataclass(frozen=True)
class Heights:
    """Height of each frame above the floor, in m."""

    frames: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return heights(state, self.frames)

    def slots(self, state: State) -> Slots:
        """One per frame."""
        return SCALAR.per(self.frames)


@dataclass(frozen=True)
class RelativePose:
    """A frame's position, in m, and its x and y axes, as seen from another frame."""

    frame: str
    reference: str

    def __call__(self, state: State) -> Array:
        axes = (sensors.axis(state, which, self.frame, self.reference) for which in "xy")
        return state.xp.hstack((sensors.position(state, self.frame, self.reference), *axes))

    def slots(self, state: State) -> Slots:
        """The mirror also turns the frame's own y axis around, to keep it right-handed."""
        slots = VECTOR.per(("position", "x_axis")) + AXIAL.per(("y_axis",))
        return _if_square(state, slots, self.frame, self.reference)


@dataclass(frozen=True)
class RelativeVelocity:
    """A frame's linear and angular velocity as seen from another frame, in m/s and rad/s."""

    frame: str
    reference: str

    def __call__(self, state: State) -> Array:
        readers = sensors.linear_velocity, sensors.angular_velocity
        return state.xp.hstack([read(state, self.frame, self.reference) for read in readers])

    def slots(self, state: State) -> Slots:
        """Three for each."""
        slots = VECTOR.per(("linear",)) + AXIAL.per(("angular",))
        return _if_square(state, slots, self.frame, self.reference)

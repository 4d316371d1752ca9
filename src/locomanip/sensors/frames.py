"""Poses and velocities of frames, which are named by a site or a body.

One name gives (worlds, 3) and a tuple of names (worlds, frames, 3). With a `reference`, the
result is relative to that frame and in its axes; otherwise it is in the world's.
"""

import numpy as np

from locomanip.core import Array, Sensor, State
from locomanip.maths import rotate

Frames = str | tuple[str, ...]


def position(state: State, frames: Frames, reference: str | None = None) -> Array:
    """Position of the origin, in m."""
    return state.read(Sensor("framepos", frames, reference))


def orientation(state: State, frames: Frames, reference: str | None = None) -> Array:
    """A unit quaternion (w, x, y, z), so four values."""
    return state.read(Sensor("framequat", frames, reference, size=4))


def axis(state: State, which: str, frames: Frames, reference: str | None = None) -> Array:
    """The frame's `"x"`, `"y"` or `"z"` axis, a unit vector."""
    return state.read(Sensor(f"frame{which}axis", frames, reference))


def up(state: State, frame: str) -> Array:
    """The vertical in the frame's axes: the opposite of projected gravity."""
    slanted = state.constant(up, lambda: _slanted_vertical(state))
    if slanted is None:
        return state.read(Sensor("framezaxis", "world", frame))
    return rotate(state.xp, orientation(state, "world", frame), slanted)


def _slanted_vertical(state: State) -> Array:
    """None unless the model tilts gravity, which is a common way to make a slope."""
    gravity = state.model.opt.gravity
    if not gravity[:2].any():
        return None
    return state.physics.asarray(gravity[None] / -np.linalg.norm(gravity))


def linear_velocity(state: State, frames: Frames, reference: str | None = None) -> Array:
    """Velocity of the origin, in m/s."""
    return state.read(Sensor("framelinvel", frames, reference))


def angular_velocity(state: State, frames: Frames, reference: str | None = None) -> Array:
    """Angular velocity, in rad/s."""
    return state.read(Sensor("frameangvel", frames, reference))


def local_linear_velocity(state: State, frames: Frames) -> Array:
    """Velocity over the ground in the frame's own axes, in m/s."""
    return state.read(Sensor("velocimeter", frames, None, ("site",)))


def local_angular_velocity(state: State, frames: Frames) -> Array:
    """What a gyroscope on the frame reads, in rad/s."""
    return state.read(Sensor("gyro", frames, None, ("site",)))

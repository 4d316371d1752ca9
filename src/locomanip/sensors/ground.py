"""How the robot's base stands over the ground."""

from locomanip.core import Array, State
from locomanip.sensors.frames import axis, position, up


def ground_level(state: State) -> Array:
    """(worlds,): the ground's mean height in this episode, in m. It is zero on the flat floor."""
    return state.memory("ground level")


def base_height(state: State) -> Array:
    """(worlds,): the base's height over that level, in m."""
    return position(state, state.task.root)[:, 2] - ground_level(state)


def heading(state: State) -> Array:
    """(worlds,): the base's yaw, in rad."""
    ahead = axis(state, "x", state.task.root)
    return state.xp.arctan2(ahead[:, 1], ahead[:, 0])


def roll_and_pitch(state: State) -> Array:
    """(worlds, 2): the base's, in rad. A positive pitch is nose down."""
    xp, (x, y, z) = state.xp, up(state, state.task.root).T
    return xp.stack((xp.arctan2(y, z), xp.arcsin(-x.clip(-1.0, 1.0))), -1)

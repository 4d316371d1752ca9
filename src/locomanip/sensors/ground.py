"""How the robot's base stands over the ground."""

import mujoco
import numpy as np

from locomanip.core import Array, State
from locomanip.maths import stacked
from locomanip.sensors.frames import Frames, axis, position, up


def ground_level(state: State) -> Array:
    """(worlds,): the ground's mean height over the flat floor in this episode, in m."""
    return state.memory(ground_level)


def floor_height(state: State) -> float:
    """That of the world's highest level plane, in m, or zero if it has none."""
    return state.constant(floor_height, lambda: _floor_height(state.model))


def _floor_height(model: mujoco.MjModel) -> float:
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    planes = (model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE) & np.isclose(data.geom_xmat[:, 8], 1)
    solid = (model.geom_contype | model.geom_conaffinity) != 0
    solid[[*model.pair_geom1, *model.pair_geom2]] = True
    return float(max(data.geom_xpos[planes & solid, 2], default=0.0))


def heights(state: State, frames: Frames) -> Array:
    """Of one frame or of several over the flat floor, in m."""
    z, floor = position(state, frames)[..., 2], floor_height(state)
    return z - floor if floor else z


def base_height(state: State) -> Array:
    """(worlds,): the base's height over that level, in m."""
    return heights(state, state.task.root) - ground_level(state)


def heading(state: State) -> Array:
    """(worlds,): the base's yaw, in rad."""
    ahead = axis(state, "x", state.task.root)
    return state.xp.arctan2(ahead[:, 1], ahead[:, 0])


def roll_and_pitch(state: State) -> Array:
    """(worlds, 2): the base's, in rad. A positive pitch is nose down."""
    xp, (x, y, z) = state.xp, up(state, state.task.root).T
    return stacked(xp, xp.arctan2(y, z), xp.arcsin(-x.clip(-1.0, 1.0)))

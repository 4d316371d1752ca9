"""Arrows that commands and events add to a rendered scene."""

import mujoco
import numpy as np
from numpy.typing import ArrayLike

METRES_PER_NEWTON = 0.02


def add_arrow(
    scene: mujoco.MjvScene, start: np.ndarray, vector: ArrayLike, colour: tuple[float, ...]
) -> None:
    """An arrow from `start`, unless it would be too short to see."""
    if np.linalg.norm(vector) > 0.02:
        geom, arrow = scene.geoms[scene.ngeom], mujoco.mjtGeom.mjGEOM_ARROW
        mujoco.mjv_initGeom(geom, arrow, np.zeros(3), start, np.zeros(9), np.array(colour))
        mujoco.mjv_connector(geom, arrow, 0.016, start, start + vector)
        geom.category = mujoco.mjtCatBit.mjCAT_DECOR  # It casts no shadow.
        scene.ngeom += 1


def add_force(scene: mujoco.MjvScene, point: np.ndarray, force: np.ndarray) -> None:
    """An orange arrow for a force in N."""
    add_arrow(scene, point, force * METRES_PER_NEWTON, (1.0, 0.45, 0.05, 1.0))

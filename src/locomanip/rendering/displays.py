"""Terms that are shown when rendering: maps beside the robot, and points in the scene."""

from collections.abc import Iterator
from typing import NamedTuple

import mujoco
import numpy as np

from locomanip.core.loop import Loop
from locomanip.core.state import State
from locomanip.core.task import Marker, Panel

TITLE_HEIGHT = 18
_HEAT = np.array([(12, 10, 36), (110, 28, 110), (222, 80, 58), (250, 175, 30), (255, 255, 190)])


class Picture(NamedTuple):
    """A panel, ready to draw."""

    title: str
    place: mujoco.MjrRect
    pixels: np.ndarray
    """RGB, from the top row down."""


def add_markers(scene: mujoco.MjvScene, loop: Loop, world: int) -> None:
    """A translucent ball for each `Marker`."""
    state = loop.state
    for display in loop.task.displays.values():
        if isinstance(display, Marker):
            point, geom = state.physics.numpy(display.term(state)[world]), scene.geoms[scene.ngeom]
            ball, size = mujoco.mjtGeom.mjGEOM_SPHERE, np.full(3, display.radius)
            mujoco.mjv_initGeom(geom, ball, size, point, np.eye(3).ravel(), (0.1, 0.8, 0.3, 0.5))
            geom.category = mujoco.mjtCatBit.mjCAT_DECOR
            scene.ngeom += 1


def pictures(loop: Loop, world: int, width: int, height: int) -> Iterator[Picture]:
    """The panels as heat maps, one above the other in the lower left of a view of this size."""
    bottom = margin = width // 50
    for title, display in reversed(list(loop.task.displays.items())):
        if isinstance(display, Panel):
            caption, pixels = heat_map(loop.state, title, display, world, width // 3)
            place = mujoco.MjrRect(margin, bottom, *pixels.shape[1::-1])
            bottom += place.height + margin + TITLE_HEIGHT
            if place.left + place.width <= width and bottom <= height:
                yield Picture(caption, place, pixels)


def heat_map(
    state: State, title: str, panel: Panel, world: int, width: int
) -> tuple[str, np.ndarray]:
    """A caption with the panel's sum, and its pixels, zoomed to about this width."""
    values = state.physics.numpy(panel.term(state)[world])
    shares, stops = values[::-1] / panel.full_scale, np.linspace(0, 1, len(_HEAT))
    colours = np.stack([np.interp(shares, stops, channel) for channel in _HEAT.T], -1)
    zoom = max(width // values.shape[1], 1)
    pixels = colours.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1)
    return f"{title} {values.sum():.1f} {panel.unit}", pixels

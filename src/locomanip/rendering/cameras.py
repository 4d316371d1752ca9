"""Images as observations. They are drawn on the host, one world at a time, on any backend."""

import copy
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from locomanip.core.state import State
from locomanip.core.task import Image
from locomanip.physics import Array
from locomanip.rendering.canvas import Canvas


class Cameras:
    """Keeps each world's images until it is told to `forget` them."""

    def __init__(self, images: Mapping[str, Image]) -> None:
        self._images = images
        self._views: dict[str, tuple[Canvas, mujoco.MjvCamera, np.ndarray]] = {}
        self._stale: Any = True

    def __reduce__(self) -> tuple[Any, ...]:
        return Cameras, (self._images,)

    def forget(self, mask: Array = True) -> None:
        """These worlds have changed."""
        self._stale = self._stale | mask

    def look(self, state: State) -> dict[str, Array]:
        """(worlds, height, width, 3) for each name."""
        physics = state.physics
        self._views = self._views or {n: _open(state, image) for n, image in self._images.items()}
        stale = physics.zeros(dtype=state.xp.bool) | self._stale
        for world in np.flatnonzero(physics.numpy(stale)).tolist():
            model, data = physics.host(world)
            for canvas, camera, frames in self._views.values():
                canvas.compose(model, data, camera)
                canvas.render()
                frames[world] = canvas.read()[::-1]
        self._stale = False
        return {
            name: physics.asarray(view[2], state.xp.uint8) for name, view in self._views.items()
        }

    def close(self) -> None:
        """Free the OpenGL resources."""
        while self._views:
            self._views.popitem()[1][0].close()


def _open(state: State, image: Image) -> tuple[Canvas, mujoco.MjvCamera, np.ndarray]:
    """With no shadows or smoothing, which would take a software renderer ten times as long."""
    model, camera = copy.copy(state.model), mujoco.MjvCamera()
    quality = model.vis.quality
    quality.shadowsize = quality.offsamples = 0
    quality.numslices, quality.numstacks, quality.numquads = 12, 6, 1
    camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, model.camera(image.camera).id
    canvas = Canvas(model, image.width, image.height)
    for flag in ("SHADOW", "REFLECTION", "SKYBOX"):
        canvas.scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{flag}")] = False
    return canvas, camera, np.zeros((state.num_worlds, image.height, image.width, 3), np.uint8)

"""An off-screen OpenGL buffer. OpenGL loads when the first one is made."""

import atexit
import os
import sys
import weakref
from functools import cache
from typing import Any

import mujoco
import numpy as np

from locomanip.physics.forks import ForkGuard

MAX_FRAME_SIDE = 4096


class Canvas:
    """Draws scenes of a model, with that model's quality settings."""

    def __init__(self, model: mujoco.MjModel, width: int, height: int) -> None:
        model.vis.global_.offwidth, model.vis.global_.offheight = width, height
        _opengl().check()
        self._gl = _gl_context(width, height)
        self._gl.make_current()
        self.context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self._guard = ForkGuard("OpenGL", self._gl, self.context)
        self.viewport = mujoco.MjrRect(0, 0, width, height)
        self.scene = mujoco.MjvScene(model, maxgeom=model.ngeom + 1000)
        self._option = mujoco.MjvOption()
        # Exit handlers run last to first, so this one comes before OpenGL's own shutdown.
        self._free = weakref.finalize(self, _free, self._guard, self._gl, self.context)
        atexit.register(self._free)

    def compose(
        self, model: mujoco.MjModel, data: mujoco.MjData, camera: mujoco.MjvCamera
    ) -> mujoco.MjvScene:
        """Fill `scene` with a world, and return it."""
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(model, data, self._option, None, camera, everything, self.scene)
        return self.scene

    def render(self) -> None:
        """Draw that scene."""
        self._guard.check()
        self._gl.make_current()
        mujoco.mjr_render(self.viewport, self.scene, self.context)

    def read(self) -> np.ndarray:
        """The pixels, from the bottom row up."""
        frame = np.empty((self.viewport.height, self.viewport.width, 3), np.uint8)
        mujoco.mjr_readPixels(frame, None, self.viewport, self.context)
        return frame

    def close(self) -> None:
        """Free the OpenGL resources."""
        self._free()
        atexit.unregister(self._free)


def headless() -> bool:
    """Whether this is Linux with no display."""
    return sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)


@cache
def _opengl() -> ForkGuard:
    """Its driver starts once for the whole process, so a child cannot even make a new canvas."""
    return ForkGuard("OpenGL")


def _gl_context(width: int, height: int) -> Any:
    """MuJoCo's choice, which follows MUJOCO_GL. Its default needs a display, and EGL does not."""
    try:
        if headless() and "MUJOCO_GL" not in os.environ:
            from mujoco.egl import GLContext  # noqa: PLC0415

            return GLContext(width, height)
        return mujoco.GLContext(width, height)
    except (ImportError, AttributeError) as error:
        raise RuntimeError(
            "Rendering needs OpenGL, which did not load. On Debian or Ubuntu, install libegl1 and "
            "libgl1-mesa-dri, or install libosmesa6 and set MUJOCO_GL=osmesa."
        ) from error


def _free(guard: ForkGuard, gl: Any, context: mujoco.MjrContext) -> None:
    if guard.forked:
        return
    gl.make_current()  # Otherwise this would free the buffers of another env.
    context.free()
    gl.free()

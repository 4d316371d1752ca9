"""Drawing a world, to an image or in a window, with a camera that follows the robot."""

import atexit
import os
import sys
import time
import weakref
from typing import Any

import mujoco
import numpy as np

from locomanip.core.displays import TITLE_HEIGHT, add_markers, pictures
from locomanip.core.state import State

MAX_FRAME_SIDE = 4096
WHITE_ON_GREY = (0.1, 0.1, 0.1, 0.8, 1.0, 1.0, 1.0)


class View:
    """What both kinds of view draw."""

    def __init__(self, state: State) -> None:
        self._state = state

    def draw(self, world: int) -> np.ndarray | None:
        """Show this world."""
        raise NotImplementedError

    def close(self) -> None:
        """Free the OpenGL resources."""
        raise NotImplementedError

    def _aim(self, camera: mujoco.MjvCamera, data: mujoco.MjData) -> None:
        """Follow the base over the ground, without bobbing along with it."""
        root, model = self._state.task.root, self._state.model
        camera.lookat = *data.body(root).xpos[:2], model.body(root).pos[2] + 0.05

    def _decorate(self, scene: mujoco.MjvScene, data: mujoco.MjData, world: int) -> None:
        state = self._state
        for name, command in state.task.commands.items():
            if draw := getattr(command, "draw", None):
                draw(
                    scene,
                    data.body(state.task.root),
                    state.physics.numpy(state.commands[name][world]),
                )
        for event in state.task.events.values():
            if draw := getattr(event, "draw", None):
                draw(scene, data)
        add_markers(scene, state, world)


class Camera(View):
    """Renders off screen."""

    def __init__(self, state: State, width: int, height: int) -> None:
        super().__init__(state)
        if not (0 < width <= MAX_FRAME_SIDE and 0 < height <= MAX_FRAME_SIDE):
            raise ValueError(f"render_size must be 1 to {MAX_FRAME_SIDE} a side: {width, height}.")
        model = state.model
        model.vis.global_.offwidth, model.vis.global_.offheight = width, height
        self._gl = _gl_context(width, height)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._viewport = mujoco.MjrRect(0, 0, width, height)
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom + 1000)
        self._option = mujoco.MjvOption()
        self.camera = mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, self.camera)
        # Exit handlers run last to first, so this one comes before OpenGL's own shutdown.
        self._free = weakref.finalize(self, _free, self._gl, self._context)
        atexit.register(self._free)

    def draw(self, world: int) -> np.ndarray:
        model, data = self._state.physics.host(world)
        self._aim(self.camera, data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            model, data, self._option, None, self.camera, everything, self._scene
        )
        self._decorate(self._scene, data, world)
        self._gl.make_current()
        frame = np.empty((self._viewport.height, self._viewport.width, 3), np.uint8)
        mujoco.mjr_render(self._viewport, self._scene, self._context)
        panels = list(pictures(self._state, world, *frame.shape[1::-1]))
        for title, place, _ in panels:
            top, font = place.bottom + place.height, mujoco.mjtFont.mjFONT_NORMAL
            strip = mujoco.MjrRect(place.left, top, place.width, TITLE_HEIGHT)
            mujoco.mjr_label(strip, font, title, *WHITE_ON_GREY, self._context)
        mujoco.mjr_readPixels(frame, None, self._viewport, self._context)
        for _, place, pixels in panels:  # OpenGL's rows run upwards.
            frame[place.bottom :, place.left :][: place.height, : place.width] = pixels[::-1]
        return frame[::-1].copy()

    def close(self) -> None:
        self._free()
        atexit.unregister(self._free)


class Window(View):
    """MuJoCo's interactive viewer, paced to real time."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        if _headless():
            raise RuntimeError(
                "There is no display to open a window on. "
                "Use render_mode='rgb_array', or `locomanip play --video FILE`."
            )
        from mujoco import viewer  # noqa: PLC0415

        model, data = state.physics.host(0)
        self._viewer = viewer.launch_passive(model, data, show_left_ui=False, show_right_ui=False)
        mujoco.mjv_defaultFreeCamera(model, self._viewer.cam)
        self._due = time.perf_counter()

    @property
    def is_open(self) -> bool:
        """False once the user has closed the window."""
        return bool(self._viewer.is_running())

    def draw(self, world: int) -> None:
        if not self.is_open:
            return
        _, data = self._state.physics.host(world)
        with self._viewer.lock():
            self._aim(self._viewer.cam, data)
            self._viewer.user_scn.ngeom = 0
            self._decorate(self._viewer.user_scn, data, world)
        if (size := self._viewer.viewport) and (
            panels := list(pictures(self._state, world, size.width, size.height))
        ):
            self._viewer.set_images([(place, pixels) for _, place, pixels in panels])
            titles = "\n".join(title for title, *_ in reversed(panels))
            self._viewer.set_texts((None, None, titles, None))
        self._viewer.sync()
        self._due = max(self._due + self._state.dt, time.perf_counter())
        time.sleep(max(self._due - time.perf_counter(), 0))

    def close(self) -> None:
        self._viewer.close()


def _headless() -> bool:
    return sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)


def _gl_context(width: int, height: int) -> Any:
    """MuJoCo's choice, which follows MUJOCO_GL. Its default needs a display, and EGL does not."""
    try:
        if _headless() and "MUJOCO_GL" not in os.environ:
            from mujoco.egl import GLContext  # noqa: PLC0415

            return GLContext(width, height)
        return mujoco.GLContext(width, height)
    except (ImportError, AttributeError) as error:
        raise RuntimeError(
            "Rendering needs OpenGL, which did not load. On Debian or Ubuntu, install libegl1 and "
            "libgl1-mesa-dri, or install libosmesa6 and set MUJOCO_GL=osmesa."
        ) from error


def _free(gl: Any, context: mujoco.MjrContext) -> None:
    gl.make_current()  # Otherwise this would free the buffers of another env.
    context.free()
    gl.free()

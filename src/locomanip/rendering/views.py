"""Drawing a world, to an image or in a window, with a camera that follows the robot."""

import atexit
import threading
import time
import weakref
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from locomanip.core.gym.viewing import View
from locomanip.core.hooks import HasCommandDraw, HasEventDraw
from locomanip.core.loop import Loop
from locomanip.core.state import State
from locomanip.core.task import Viewpoint
from locomanip.rendering.canvas import MAX_FRAME_SIDE, Canvas, headless
from locomanip.rendering.displays import TITLE_HEIGHT, add_markers, pictures
from locomanip.rendering.frames import LazyFrames

EAGER_FRAMES = 16
"""Up to so many worlds, `draw_all` draws them all at once."""
WHITE_ON_GREY = (0.1, 0.1, 0.1, 0.8, 1.0, 1.0, 1.0)


def viewpoint_of(loop: Loop) -> Viewpoint:
    """The task's own, or the model's free camera, aimed at the base's height at the start."""
    if own := loop.task.viewpoint:
        return own
    free, model = mujoco.MjvCamera(), loop.state.model
    mujoco.mjv_defaultFreeCamera(model, free)
    height = model.body(loop.task.root).pos[2]
    return Viewpoint(free.azimuth, free.elevation, free.distance, (0.0, 0.0, height + 0.05))


def eye_of(viewpoint: Viewpoint) -> np.ndarray:
    """Where MuJoCo puts that camera, from the floor under the base."""
    azimuth, elevation = np.radians((viewpoint.azimuth, viewpoint.elevation))
    level = np.cos(elevation)
    ahead = np.array((level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)))
    return viewpoint.target - viewpoint.distance * ahead


def under_base(state: State, data: mujoco.MjData) -> np.ndarray:
    """The point that views follow. It is on the floor, so that they do not bob with the base."""
    return data.body(state.task.root).xpos * (1, 1, 0)


def decorate(scene: mujoco.MjvScene, loop: Loop, data: mujoco.MjData, world: int) -> None:
    """Add what the commands, events and markers show."""
    for name, command in loop.task.commands.items():
        if isinstance(command, HasCommandDraw):
            value = loop.physics.numpy(loop.state.commands[name][world])
            command.draw(scene, data.body(loop.task.root), value)
    for event in loop.task.events.values():
        if isinstance(event, HasEventDraw):
            event.draw(scene, data)
    add_markers(scene, loop, world)


class Pace:
    """Keeps a loop from running faster than once in each `period`, in s."""

    def __init__(self, period: float) -> None:
        self._period, self._due = period, time.perf_counter()

    def wait(self) -> None:
        """Call it once in each round."""
        self._due = max(self._due + self._period, time.perf_counter())
        time.sleep(max(self._due - time.perf_counter(), 0))


def open_view(loop: Loop, render_mode: str | None, size: tuple[int, int]) -> View:
    """What `env.view` is."""
    return Window(loop) if render_mode == "human" else OffScreen(loop, *size)


class _Following(View):
    """What both kinds of view share: a camera that follows the robot, and a batch's frames."""

    def __init__(self, loop: Loop, camera: mujoco.MjvCamera) -> None:
        self._loop, self._viewpoint, self.camera = loop, viewpoint_of(loop), camera
        self._frames: weakref.ref[LazyFrames] | None = None
        mujoco.mjv_defaultFreeCamera(loop.state.model, camera)
        camera.azimuth, camera.elevation, camera.distance, _ = self._viewpoint

    def draw_all(self) -> Sequence[Any]:
        self.finish()
        frames = LazyFrames(self.draw, self._loop.state.num_worlds)
        self._frames = weakref.ref(frames)
        return frames if len(frames) > EAGER_FRAMES else frames[:]

    def finish(self) -> None:
        """Draw the frames that someone still holds."""
        if self._frames and (frames := self._frames()):
            frames[:]
        self._frames = None

    def _follow(self, data: mujoco.MjData) -> None:
        self.camera.lookat = under_base(self._loop.state, data) + self._viewpoint.target


class OffScreen(_Following):
    """Renders to arrays."""

    def __init__(self, loop: Loop, width: int, height: int) -> None:
        super().__init__(loop, mujoco.MjvCamera())
        if not (0 < width <= MAX_FRAME_SIDE and 0 < height <= MAX_FRAME_SIDE):
            raise ValueError(f"render_size must be 1 to {MAX_FRAME_SIDE} a side: {width, height}.")
        self._canvas = Canvas(loop.state.model, width, height)

    def draw(self, world: int) -> np.ndarray:
        (model, data), canvas = self._loop.physics.host(world), self._canvas
        self._follow(data)
        decorate(canvas.compose(model, data, self.camera), self._loop, data, world)
        canvas.render()
        panels = list(pictures(self._loop, world, canvas.viewport.width, canvas.viewport.height))
        for title, place, _ in panels:
            top, font = place.bottom + place.height, mujoco.mjtFont.mjFONT_NORMAL
            strip = mujoco.MjrRect(place.left, top, place.width, TITLE_HEIGHT)
            mujoco.mjr_label(strip, font, title, *WHITE_ON_GREY, canvas.context)
        frame = canvas.read()
        for _, place, pixels in panels:  # OpenGL's rows run upwards.
            frame[place.bottom :, place.left :][: place.height, : place.width] = pixels[::-1]
        return frame[::-1].copy()

    def close(self) -> None:
        self._canvas.close()


class Window(_Following):
    """MuJoCo's interactive viewer, paced to real time."""

    def __init__(self, loop: Loop) -> None:
        if headless():
            raise RuntimeError(
                "There is no display to open a window on. "
                "Use render_mode='rgb_array', or `locomanip play`, which serves a web page."
            )
        from mujoco import viewer  # noqa: PLC0415

        model, data = loop.physics.host(0)
        others = set(threading.enumerate())
        self._viewer = viewer.launch_passive(model, data, show_left_ui=False, show_right_ui=False)
        self._threads = set(threading.enumerate()) - others
        atexit.register(self.close)
        super().__init__(loop, self._viewer.cam)
        self._pace = Pace(loop.state.period)

    @property
    def is_open(self) -> bool:
        """False once the user has closed the window."""
        return bool(self._viewer.is_running())

    def draw(self, world: int) -> None:
        if not self.is_open:
            return
        _, data = self._loop.physics.host(world)
        with self._viewer.lock():
            self._follow(data)
            self._viewer.user_scn.ngeom = 0
            decorate(self._viewer.user_scn, self._loop, data, world)
        if (size := self._viewer.viewport) and (
            panels := list(pictures(self._loop, world, size.width, size.height))
        ):
            self._viewer.set_images([(place, pixels) for _, place, pixels in panels])
            titles = "\n".join(title for title, *_ in reversed(panels))
            self._viewer.set_texts((None, None, titles, None))
        self._viewer.sync()
        self._pace.wait()

    def close(self) -> None:
        """Waits for the viewer's thread, which crashes if GLFW ends under it at exit."""
        atexit.unregister(self.close)
        self._viewer.close()
        for thread in self._threads:
            thread.join(timeout=10)

"""Drawing a world, to an image or in a window, with a camera that follows the robot."""

import atexit
import threading
import time

import mujoco
import numpy as np

from locomanip.core.canvas import MAX_FRAME_SIDE, Canvas, headless
from locomanip.core.displays import TITLE_HEIGHT, add_markers, pictures
from locomanip.core.state import State
from locomanip.core.task import Viewpoint

WHITE_ON_GREY = (0.1, 0.1, 0.1, 0.8, 1.0, 1.0, 1.0)


def viewpoint_of(state: State) -> Viewpoint:
    """The task's own, or the model's free camera, aimed at the base's height at the start."""
    if own := state.task.viewpoint:
        return own
    free, height = mujoco.MjvCamera(), state.model.body(state.task.root).pos[2]
    mujoco.mjv_defaultFreeCamera(state.model, free)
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


class View:
    """What both kinds of view draw."""

    def __init__(self, state: State) -> None:
        self._state, self._viewpoint = state, viewpoint_of(state)

    def draw(self, world: int) -> np.ndarray | None:
        """Show this world."""
        raise NotImplementedError

    def close(self) -> None:
        """Free the OpenGL resources."""
        raise NotImplementedError

    def _place(self, camera: mujoco.MjvCamera) -> None:
        """Only at the start, since the user may turn it afterwards."""
        camera.azimuth, camera.elevation, camera.distance, _ = self._viewpoint

    def _aim(self, camera: mujoco.MjvCamera, data: mujoco.MjData) -> None:
        camera.lookat = under_base(self._state, data) + self._viewpoint.target


def decorate(scene: mujoco.MjvScene, state: State, data: mujoco.MjData, world: int) -> None:
    """Add what the commands, events and markers show."""
    for name, command in state.task.commands.items():
        if draw := getattr(command, "draw", None):
            draw(
                scene, data.body(state.task.root), state.physics.numpy(state.commands[name][world])
            )
    for event in state.task.events.values():
        if draw := getattr(event, "draw", None):
            draw(scene, data)
    add_markers(scene, state, world)


class Pace:
    """Keeps a loop from running faster than once in each `period`, in s."""

    def __init__(self, period: float) -> None:
        self._period, self._due = period, time.perf_counter()

    def wait(self) -> None:
        """Call it once in each round."""
        self._due = max(self._due + self._period, time.perf_counter())
        time.sleep(max(self._due - time.perf_counter(), 0))


class Camera(View):
    """Renders off screen."""

    def __init__(self, state: State, width: int, height: int) -> None:
        super().__init__(state)
        if not (0 < width <= MAX_FRAME_SIDE and 0 < height <= MAX_FRAME_SIDE):
            raise ValueError(f"render_size must be 1 to {MAX_FRAME_SIDE} a side: {width, height}.")
        self._canvas = Canvas(state.model, width, height)
        self.camera = mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(state.model, self.camera)
        self._place(self.camera)

    def draw(self, world: int) -> np.ndarray:
        (model, data), canvas = self._state.physics.host(world), self._canvas
        self._aim(self.camera, data)
        decorate(canvas.compose(model, data, self.camera), self._state, data, world)
        canvas.render()
        panels = list(pictures(self._state, world, canvas.viewport.width, canvas.viewport.height))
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


class Window(View):
    """MuJoCo's interactive viewer, paced to real time."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        if headless():
            raise RuntimeError(
                "There is no display to open a window on. "
                "Use render_mode='rgb_array', or `locomanip play`, which serves a web page."
            )
        from mujoco import viewer  # noqa: PLC0415

        model, data = state.physics.host(0)
        others = set(threading.enumerate())
        self._viewer = viewer.launch_passive(model, data, show_left_ui=False, show_right_ui=False)
        self._threads = set(threading.enumerate()) - others
        atexit.register(self.close)
        mujoco.mjv_defaultFreeCamera(model, self._viewer.cam)
        self._place(self._viewer.cam)
        self._pace = Pace(state.period)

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
            decorate(self._viewer.user_scn, self._state, data, world)
        if (size := self._viewer.viewport) and (
            panels := list(pictures(self._state, world, size.width, size.height))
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

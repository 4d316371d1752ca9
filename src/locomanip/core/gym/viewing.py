"""What an env needs in order to draw. `rendering` supplies it, and loads only when it is used."""

import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import mujoco
import numpy as np

from locomanip.core.loop import Loop
from locomanip.core.state import State
from locomanip.core.task import Image
from locomanip.physics import Array

_VIEWS = "locomanip.rendering.views:open_view"
_CAMERAS = "locomanip.rendering.cameras:Cameras"


class View(Protocol):
    """A window, or an off-screen renderer."""

    camera: mujoco.MjvCamera
    """The user may turn it."""

    def draw(self, world: int) -> np.ndarray | None:
        """Show this world. Off screen, that gives its frame."""

    def draw_all(self) -> Sequence[Any]:
        """A frame for each world, which may be drawn as late as the next `finish`."""

    def finish(self) -> None:
        """The worlds are about to change."""

    def close(self) -> None:
        """Free the OpenGL resources."""


class Cameras(Protocol):
    """Draws a task's `images` for its observations."""

    def look(self, state: State) -> dict[str, Array]:
        """(worlds, height, width, 3) bytes for each name."""

    def forget(self, mask: Array = True) -> None:
        """These worlds have changed since the last `look`."""

    def close(self) -> None:
        """Free the OpenGL resources."""


def open_view(loop: Loop, render_mode: str | None, size: tuple[int, int]) -> View:
    """A window for `"human"`, and otherwise frames of this width and height."""
    return pkgutil.resolve_name(_VIEWS)(loop, render_mode, size)


def open_cameras(images: Mapping[str, Image]) -> Cameras | None:
    """None if there are no images."""
    return pkgutil.resolve_name(_CAMERAS)(images) if images else None

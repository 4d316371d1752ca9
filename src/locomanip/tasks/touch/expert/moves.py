"""What scripts are written in: what an expert sees, and the moves that it can make."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from locomanip.maths import length, turn

GAIN = 0.3
"""The share of the way to a move's pose that a step makes, within the move's speeds."""


class Move(NamedTuple):
    """Head for a pose until `done`. Each field is one value, or one per world."""

    point: np.ndarray
    pitch: Any
    yaw: Any
    width: Any
    done: Any = False
    speed: Any = 0.15
    """The most, in m/s."""
    turn_rate: Any = 0.8
    """Likewise, in rad/s."""
    stray: Any = 0.001
    """The size of the slips that the expert makes and mends in this move, in m."""
    fumble: Any = 0.002
    """Likewise for the width."""
    then: Any = None
    """The number of the move that follows, if it is not the next."""


class Sight:
    """The critic's observation, with one row per world."""

    def __init__(self, values: Mapping[str, np.ndarray]) -> None:
        self.values = values
        self.gripper, self.target = values["pose"][:, :3], values["target"][:, :3]
        self.width, self.touching = values["width"][:, 0], values["touch"][:, 0] > 0
        self.walking = values["base"][:, 3] > 0
        self.pitch, self.yaw = _pitch_and_yaw(values["target"])
        """The target's."""
        self.gripper_pitch, self.gripper_yaw = _pitch_and_yaw(values["pose"])

    def fixture(self, number: int) -> "Frame":
        """One of the task's `fixtures`."""
        pose = self.values["fixtures"].reshape(len(self.width), -1, 4)[:, number]
        return Frame(pose[:, :3], pose[:, 3])

    def near(self, point: np.ndarray, distance: float) -> np.ndarray:
        """Whether the gripper is within this of the point, in m."""
        return length(self.gripper - point) < distance


class Frame(NamedTuple):
    """An upright frame."""

    origin: np.ndarray
    yaw: np.ndarray

    def point(self, x: Any, y: Any, z: Any) -> np.ndarray:
        """From its own coordinates to the world's."""
        own = np.stack(np.broadcast_arrays(x, y, z, self.yaw)[:3], -1)
        return self.origin + turn(np, self.yaw, own)

    def locate(self, point: np.ndarray) -> np.ndarray:
        """The inverse, as rows x, y and z."""
        return turn(np, -self.yaw, point - self.origin).T


def _pitch_and_yaw(pose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of a frame with no roll. Its y axis gives the yaw even when it points straight down."""
    yaw = np.arctan2(-pose[:, 6], pose[:, 7])
    ahead = pose[:, 3] * np.cos(yaw) + pose[:, 4] * np.sin(yaw)
    return np.arctan2(-pose[:, 5], ahead), yaw

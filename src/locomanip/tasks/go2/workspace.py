"""Where the Go2's gripper can get to, standing tall and leaning."""

from typing import Any

import numpy as np

from locomanip.core import Array
from locomanip.maths import pointing
from locomanip.robots import go2_d1

HEIGHT = 0.3
"""Of the trunk when it stands tall, in m."""
DROP, PITCH = 0.05, 0.3
"""A full lean lowers the trunk by this many m, and puts its nose down by this many rad."""
LEANS = (0.0, 0.5, 1.0)
KEEP_OUT = (0.36, 0.18, 0.42)
"""Half the length, half the width and the height of a box around the robot, in m."""
LOWEST = 0.08
"""A goal's least height, in m, which keeps the fingers clear of the bumps."""


def margin(xp: Any, poses: Array, lean: Array) -> Array:
    """The arm's `reach_margin` for poses in the stance frame, at a lean of 0 to 1."""
    cos, sin = xp.cos(PITCH * lean), xp.sin(PITCH * lean)

    def seen_from_trunk(vector: Array, below: Array) -> Array:
        x, z = vector[..., 0], vector[..., 2] - below
        x, z = cos * x - sin * z, sin * x + cos * z
        return xp.stack((x, xp.broadcast_to(vector[..., 1], x.shape), z), -1)

    point = seen_from_trunk(poses[..., :3], HEIGHT - DROP * lean)
    return go2_d1.reach_margin(xp, point, seen_from_trunk(pointing(xp, poses[..., 3:]), 0.0))


def allowed(poses: np.ndarray) -> np.ndarray:
    """Whether each pose is clear of the robot and the ground, and within reach at some lean."""
    clear = (abs(poses[..., :3]) >= KEEP_OUT).any(-1) & (poses[..., 2] >= LOWEST)
    return clear & (margin(np, poses[..., None, :], np.array(LEANS)) >= 0).any(-1)

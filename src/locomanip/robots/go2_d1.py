"""The Unitree Go2 with a D1 arm and a tactile gripper. Its model is `assets/go2_d1.xml`."""

import math
from typing import Any

from locomanip.core import Array
from locomanip.core.names import by_pattern

CORNERS = ("FR", "FL", "RR", "RL")


def each(part: str) -> tuple[str, ...]:
    """The name of this part on each leg."""
    return tuple(f"{corner}_{part}" for corner in CORNERS)


LEGS = tuple(f"{corner}_{part}_joint" for corner in CORNERS for part in ("hip", "thigh", "calf"))
ARM = tuple(f"arm_joint_{number}" for number in range(1, 7))
JOINTS = LEGS + ARM
"""In the order of Unitree's SDKs."""
FINGERS = ("left_finger_joint", "right_finger_joint")

TRUNK, HAND = "base_link", "arm_link_6"
FEET = each("foot")
"""Geoms, each with a site at its centre."""
FOOT_RADIUS = 0.022
GRIPPER = "gripper"
"""The site between the pads. Its x axis runs along the fingers, and they close along y."""
PAD_FACES = {"left_pad": "-y", "right_pad": "+y"}
CAMERA = "wrist"

POSE = by_pattern(
    {"L_hip": 0.1, "R_hip": -0.1, "thigh": 0.8, "calf": -1.5, "_2": -1.57, "_3": 1.57}, JOINTS
)
"""Standing, with the arm folded."""
ARM_SPEEDS = (1.05, 1.05, 1.05, 1.73, 1.73, 1.73)
"""In rad/s."""
FINGER_SPEED, OPENING = 0.02, 0.063
"""In m/s for each finger, and in m."""

SHOULDER = (-0.02, 0.0, 0.1886)
"""Where the axes of the arm's first two joints meet, in the trunk's frame."""
_UPPER_ARM, _FOREARM, _HAND = 0.27, math.hypot(0.2047, 0.0413), 0.1987
_STRAIGHT = math.atan2(0.0413, 0.2047) - math.pi / 2
"""The elbow's angle with the wrist furthest from the shoulder."""
LEAST_ELBOW = {ARM[2]: -1.25}
"""Inverse kinematics stops here, 1 mm short of that, since it would not find its way back."""


def reach_margin(xp: Any, point: Array, pointing: Array) -> Array:
    """How far the arm's tightest joint stays from its limit, in rad. Below zero is out of reach.

    The gripper is at `point` and its fingers lie along the unit vector `pointing`, both in the
    trunk's frame. The wrist's three axes meet to within 2 mm, so this has a closed form.
    """
    x, y, z = (point[..., i] - _HAND * pointing[..., i] - SHOULDER[i] for i in range(3))
    out, swing = xp.hypot(x, y), xp.arctan2(y, x)
    span = xp.hypot(out, z).clip(1e-6, None)
    # By the law of cosines. Beyond a straight arm's reach, the bend goes on below zero.
    cosine = (span**2 - _UPPER_ARM**2 - _FOREARM**2) / (2 * _UPPER_ARM * _FOREARM)
    bend = xp.arccos(cosine.clip(-1.0, 1.0)) - 5 * (cosine - 1).clip(0.0, None)
    elbow = bend.clip(0.0, None) + _STRAIGHT
    lift = (span**2 + _UPPER_ARM**2 - _FOREARM**2) / (2 * _UPPER_ARM * span)
    shoulder = xp.arctan2(out, z) - xp.arccos(lift.clip(-1.0, 1.0))
    outward = pointing[..., 0] * xp.cos(swing) + pointing[..., 1] * xp.sin(swing)
    along = outward * xp.cos(shoulder + elbow) - pointing[..., 2] * xp.sin(shoulder + elbow)
    wrist = xp.arccos(along.clip(-1.0, 1.0))
    bent = xp.maximum(xp.maximum(abs(shoulder), elbow), wrist)
    straightness = bend + _STRAIGHT - LEAST_ELBOW[ARM[2]]
    return xp.minimum(xp.minimum(1.57 - bent, 2.36 - abs(swing)), straightness)

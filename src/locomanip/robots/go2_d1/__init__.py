"""The Unitree Go2 with a D1 arm and a tactile gripper."""

import math
from pathlib import Path
from typing import Any

from locomanip.core import Array
from locomanip.core.names import by_pattern
from locomanip.robots.robot import Robot

CORNERS = ("FR", "FL", "RR", "RL")


def each(*parts: str) -> tuple[str, ...]:
    """These parts of each leg in turn."""
    return tuple(f"{corner}_{part}" for corner in CORNERS for part in parts)


LEGS = each("hip_joint", "thigh_joint", "calf_joint")
ARM = tuple(f"arm_joint_{number}" for number in range(1, 7))
ARM_SPEEDS = (1.05, 1.05, 1.05, 1.73, 1.73, 1.73)
"""In rad/s."""
_STANDING = {"L_hip": 0.1, "R_hip": -0.1, "thigh": 0.8, "calf": -1.5}
_FOLDED = {"arm_joint_2": -1.57, "arm_joint_3": 1.57}

ROBOT = Robot(
    file=Path(__file__).with_name("go2_d1.xml"),
    base="base_link",
    pose=by_pattern(_STANDING | _FOLDED, LEGS + ARM),
    imu="base_link",
    feet=each("foot"),
    foot_frames=each("foot"),  # Each geom has a site at its centre.
    speed_limits=dict(zip(ARM, ARM_SPEEDS, strict=True)),
)

FOOT_RADIUS = 0.022
HAND, CAMERA = "arm_link_6", "wrist"
GRIPPER = "gripper"
"""The site between the pads. Its x axis runs along the fingers, and they close along y."""
FINGERS = ("left_finger_joint", "right_finger_joint")
PAD_FACES = {"left_pad": "-y", "right_pad": "+y"}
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

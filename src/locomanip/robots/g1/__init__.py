"""The Unitree G1, with 29 joints."""

from pathlib import Path

from locomanip.core.names import by_pattern
from locomanip.robots.humanoid import ARMS, both, joints
from locomanip.robots.robot import Robot

LEGS = both(*joints("hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch", "ankle_roll"))
WAIST = joints("waist_yaw", "waist_roll", "waist_pitch")
_STANDING = {
    "hip_pitch": -0.312,
    "knee": 0.669,
    "ankle_pitch": -0.363,
    "shoulder_pitch": -0.2,
    "left_shoulder_roll": 0.2,
    "right_shoulder_roll": -0.2,
}

ROBOT = Robot(
    file=Path(__file__).with_name("g1.xml"),
    base="pelvis",
    pose=by_pattern(_STANDING, LEGS + WAIST + ARMS),
    imu="pelvis",
    feet=both("ankle_roll_link"),
    foot_frames=both("foot"),  # At the middle of each sole.
)

TORSO = "torso_link"
SOLE_GEOMS = both(*(f"sole_{i}" for i in range(7)))
"""Numbered from each foot's inner edge outwards."""

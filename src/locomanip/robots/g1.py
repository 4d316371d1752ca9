"""The Unitree G1 with 29 joints. Its model is `assets/g1.xml`."""

from locomanip.core.names import by_pattern

SIDES = ("left", "right")
_LEG = ("hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch", "ankle_roll")
_WAIST = ("waist_yaw", "waist_roll", "waist_pitch")
_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow")
_WRIST = ("wrist_roll", "wrist_pitch", "wrist_yaw")

JOINTS = (
    *(f"{side}_{joint}_joint" for side in SIDES for joint in _LEG),
    *(f"{joint}_joint" for joint in _WAIST),
    *(f"{side}_{joint}_joint" for side in SIDES for joint in _ARM + _WRIST),
)
"""In the order of Unitree's SDK."""

PELVIS, TORSO = "pelvis", "torso_link"
FOOT_SITES = tuple(f"{side}_foot" for side in SIDES)
"""At the middle of each sole."""
FOOT_BODIES = tuple(f"{side}_ankle_roll_link" for side in SIDES)
SOLE_GEOMS = tuple(f"{side}_sole_{i}" for side in SIDES for i in range(7))
"""Numbered from each foot's inner edge outwards."""
SITTING_BODIES = (PELVIS, *(f"{side}_hip_roll_link" for side in SIDES))

FULL_TORQUE_ERROR = by_pattern(
    {
        "shoulder|elbow|wrist_roll": 25 / 14.25,
        "wrist_pitch|wrist_yaw": 5 / 16.78,
        "ankle|waist_roll|waist_pitch": 50 / 28.5,
        "hip_pitch|hip_yaw|waist_yaw": 88 / 40.19,
        "hip_roll|knee": 139 / 99.09,
    },
    JOINTS,
)
"""Torque limit over kp: the error in rad at which each motor saturates."""


def pose(angles: dict[str, float]) -> dict[str, float]:
    """An angle for every joint, from patterns of joint names. The others are zero."""
    return by_pattern(angles, JOINTS)

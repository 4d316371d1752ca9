"""The Unitree H1-2 without hands, with 27 joints. Its model is `assets/h1_2.xml`."""

from locomanip.core.names import by_pattern

SIDES = ("left", "right")
_LEG = ("hip_yaw", "hip_pitch", "hip_roll", "knee", "ankle_pitch", "ankle_roll")
_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow")
_WRIST = ("wrist_roll", "wrist_pitch", "wrist_yaw")


def both(name: str) -> tuple[str, ...]:
    """The left and the right one of this name."""
    return tuple(f"{side}_{name}" for side in SIDES)


LEGS = tuple(f"{side}_{joint}_joint" for side in SIDES for joint in _LEG)
LEFT_ARM, RIGHT_ARM = (tuple(f"{side}_{joint}_joint" for joint in _ARM + _WRIST) for side in SIDES)
ARMS = LEFT_ARM + RIGHT_ARM
UPPER_BODY = ("torso_joint", *ARMS)
JOINTS = LEGS + UPPER_BODY
"""In the order of Unitree's SDK."""

PELVIS, TORSO, IMU = "pelvis", "torso_link", "imu"
FEET, HANDS = both("ankle_roll_link"), both("wrist_roll_link")
LOAD_SITES = both("load")
"""The centres of mass of `HANDS`."""
SOLE_SITES = tuple(f"{side}_{point}" for side in SIDES for point in ("toe", "arch", "heel"))

POSE = by_pattern({"hip_pitch": -0.16, "knee": 0.36, "ankle_pitch": -0.2}, JOINTS)
"""Standing, with the forearms pointing forward."""
LEG_SPEED_LIMITS = {"hip": 23.0, "knee": 14.0, "ankle": 9.0}
"""In rad/s."""

"""The Unitree H1-2 without hands, with 27 joints."""

from pathlib import Path

from locomanip.core.names import by_pattern
from locomanip.robots.humanoid import ARMS, both, joints
from locomanip.robots.robot import Robot

LEGS = both(*joints("hip_yaw", "hip_pitch", "hip_roll", "knee", "ankle_pitch", "ankle_roll"))
UPPER_BODY = ("torso_joint", *ARMS)
RIGHT_ARM = tuple(joint for joint in ARMS if joint.startswith("right"))
TORSO = "torso_link"

ROBOT = Robot(
    file=Path(__file__).with_name("h1_2.xml"),
    base="pelvis",
    # The forearms point forward.
    pose=by_pattern({"hip_pitch": -0.16, "knee": 0.36, "ankle_pitch": -0.2}, LEGS + UPPER_BODY),
    imu=TORSO,
    feet=both("ankle_roll_link"),
    foot_frames=both("ankle_roll_link"),
    speed_limits={"hip": 23.0, "knee": 14.0, "ankle": 9.0},
)

IMU = "imu"
"""The site on the torso at which the accelerometer sits."""
HANDS = both("wrist_roll_link")
LOAD_SITES = both("load")
"""The centres of mass of `HANDS`."""
SOLE_SITES = both("toe", "arch", "heel")

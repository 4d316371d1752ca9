"""Commands: what the policy is asked to do, or to put up with."""

from locomanip.commands.forces import FORCE, ForceCommand
from locomanip.commands.gait import Gait, walking
from locomanip.commands.gripper import GRIPPER, WIDTH, GripperWaypoints, GripperWidth
from locomanip.commands.hand import HAND, HandPath
from locomanip.commands.plan import TOUCH
from locomanip.commands.pose import POSE, PoseCommand
from locomanip.commands.reach import WalkIntoReach, base_velocity
from locomanip.commands.velocity import VELOCITY, VelocityCommand, command_size

__all__ = [
    "FORCE",
    "GRIPPER",
    "HAND",
    "POSE",
    "TOUCH",
    "VELOCITY",
    "WIDTH",
    "ForceCommand",
    "Gait",
    "GripperWaypoints",
    "GripperWidth",
    "HandPath",
    "PoseCommand",
    "VelocityCommand",
    "WalkIntoReach",
    "base_velocity",
    "command_size",
    "walking",
]

"""Observation terms. Each names its slots and says how they mirror."""

from locomanip.observations.contacts import AirTime, ContactFlags, ContactForces, Loads, Pressed
from locomanip.observations.frames import (
    AngularVelocity,
    Gravity,
    Heights,
    LinearVelocity,
    RelativePose,
    RelativeVelocity,
)
from locomanip.observations.hand_forces import EstimatedHandForces
from locomanip.observations.model import ModelValues
from locomanip.observations.robot import (
    Constant,
    CurrentCommand,
    JointAngles,
    joint_pos,
    joint_vel,
    last_action,
)
from locomanip.observations.touch import TaxelMaps, Taxels, Touch
from locomanip.observations.whole_body import (
    GaitClock,
    GripperError,
    gripper_goal,
    roll_and_pitch,
    stance_height,
)

__all__ = [
    "AirTime",
    "AngularVelocity",
    "Constant",
    "ContactFlags",
    "ContactForces",
    "CurrentCommand",
    "EstimatedHandForces",
    "GaitClock",
    "Gravity",
    "GripperError",
    "Heights",
    "JointAngles",
    "LinearVelocity",
    "Loads",
    "ModelValues",
    "Pressed",
    "RelativePose",
    "RelativeVelocity",
    "TaxelMaps",
    "Taxels",
    "Touch",
    "gripper_goal",
    "joint_pos",
    "joint_vel",
    "last_action",
    "roll_and_pitch",
    "stance_height",
]

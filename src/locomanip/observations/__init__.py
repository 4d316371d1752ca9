"""Observation terms. Each names its slots and says how they mirror."""

from locomanip.observations.base import (
    CapturePoint,
    CentreOfMass,
    HandDrift,
    from_stance,
    heading,
    roll_and_pitch,
    stance_height,
)
from locomanip.observations.contacts import AirTime, ContactFlags, ContactForces, Loads, Pressed
from locomanip.observations.frames import (
    AngularVelocity,
    Gravity,
    Heights,
    LinearVelocity,
    RelativePose,
    RelativeVelocity,
)
from locomanip.observations.goals import GaitClock, GripperError, NeededLean, gripper_goal
from locomanip.observations.hand_forces import EstimatedHandForces
from locomanip.observations.model import ModelValues
from locomanip.observations.noise import without_noise
from locomanip.observations.robot import (
    Constant,
    CurrentCommand,
    JointAngles,
    joint_pos,
    joint_vel,
    last_action,
)
from locomanip.observations.touch import TaxelMaps, Taxels, Touch, TouchError

__all__ = [
    "AirTime",
    "AngularVelocity",
    "CapturePoint",
    "CentreOfMass",
    "Constant",
    "ContactFlags",
    "ContactForces",
    "CurrentCommand",
    "EstimatedHandForces",
    "GaitClock",
    "Gravity",
    "GripperError",
    "HandDrift",
    "Heights",
    "JointAngles",
    "LinearVelocity",
    "Loads",
    "ModelValues",
    "NeededLean",
    "Pressed",
    "RelativePose",
    "RelativeVelocity",
    "TaxelMaps",
    "Taxels",
    "Touch",
    "TouchError",
    "from_stance",
    "gripper_goal",
    "heading",
    "joint_pos",
    "joint_vel",
    "last_action",
    "roll_and_pitch",
    "stance_height",
    "without_noise",
]

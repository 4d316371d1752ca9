"""Observation terms. Each names its slots and says how they mirror."""

from locomanip.observations.contacts import AirTime, ContactFlags, ContactForces, Loads
from locomanip.observations.frames import (
    AngularVelocity,
    Gravity,
    Heights,
    LinearVelocity,
    RelativePose,
    RelativeVelocity,
)
from locomanip.observations.hand_forces import EstimatedHandForces
from locomanip.observations.robot import (
    Constant,
    CurrentCommand,
    JointAngles,
    joint_pos,
    joint_vel,
    last_action,
)

__all__ = [
    "AirTime",
    "AngularVelocity",
    "Constant",
    "ContactFlags",
    "ContactForces",
    "CurrentCommand",
    "EstimatedHandForces",
    "Gravity",
    "Heights",
    "JointAngles",
    "LinearVelocity",
    "Loads",
    "RelativePose",
    "RelativeVelocity",
    "joint_pos",
    "joint_vel",
    "last_action",
]

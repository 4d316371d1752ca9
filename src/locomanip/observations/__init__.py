"""Observation terms. Each names its slots and says how they mirror."""

from locomanip.observations.contacts import AirTime, ContactFlags, ContactForces
from locomanip.observations.frames import (
    AngularVelocity,
    Gravity,
    Heights,
    LinearVelocity,
    RelativePose,
    RelativeVelocity,
)
from locomanip.observations.robot import CurrentCommand, joint_pos, joint_vel, last_action

__all__ = [
    "AirTime",
    "AngularVelocity",
    "ContactFlags",
    "ContactForces",
    "CurrentCommand",
    "Gravity",
    "Heights",
    "LinearVelocity",
    "RelativePose",
    "RelativeVelocity",
    "joint_pos",
    "joint_vel",
    "last_action",
]

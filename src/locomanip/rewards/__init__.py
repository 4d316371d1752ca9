"""Reward terms. Costs are positive: a task gives them a negative weight."""

from locomanip.rewards.body import (
    NearFrame,
    SelfCollision,
    TiltRate,
    Touching,
    Upright,
    alive,
    angular_momentum,
    failure,
)
from locomanip.rewards.feet import FootClearance, FootSlip, Landing
from locomanip.rewards.joints import (
    ActionAcceleration,
    ActionRate,
    JointLimits,
    KeepStill,
    Posture,
    joint_acceleration,
)
from locomanip.rewards.tracking import LinearTracking, YawTracking

__all__ = [
    "ActionAcceleration",
    "ActionRate",
    "FootClearance",
    "FootSlip",
    "JointLimits",
    "KeepStill",
    "Landing",
    "LinearTracking",
    "NearFrame",
    "Posture",
    "SelfCollision",
    "TiltRate",
    "Touching",
    "Upright",
    "YawTracking",
    "alive",
    "angular_momentum",
    "failure",
    "joint_acceleration",
]

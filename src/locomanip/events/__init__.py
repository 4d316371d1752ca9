"""Events: random models, random starts, disturbances, and what moves besides the policy."""

from locomanip.events.arm import FollowGripper, FollowWidth, StartInGrip
from locomanip.events.disturbances import Every, Push, Shove
from locomanip.events.handling import FollowHand, Grip, Seal
from locomanip.events.model import Randomize, damping, stiffness
from locomanip.events.motors import ControlDelay, TorqueErrors
from locomanip.events.spin import LimitSpin
from locomanip.events.starts import EncoderBias, FollowHeight, Scatter, ScatterJoints
from locomanip.events.terrain import FollowBase, PickTerrain
from locomanip.events.upper_body import ApplyForces, FollowPose, StartInHeldPose

__all__ = [
    "ApplyForces",
    "ControlDelay",
    "EncoderBias",
    "Every",
    "FollowBase",
    "FollowGripper",
    "FollowHand",
    "FollowHeight",
    "FollowPose",
    "FollowWidth",
    "Grip",
    "LimitSpin",
    "PickTerrain",
    "Push",
    "Randomize",
    "Scatter",
    "ScatterJoints",
    "Seal",
    "Shove",
    "StartInGrip",
    "StartInHeldPose",
    "TorqueErrors",
    "damping",
    "stiffness",
]

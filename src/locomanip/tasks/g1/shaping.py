"""Terms that help to train the G1 on foot, beyond the task's. None of them reaches the actor."""

from locomanip import rewards
from locomanip.core import Term
from locomanip.robots.g1 import ROBOT
from locomanip.tasks.g1 import model_state
from locomanip.tasks.g1.velocity import FEET, MOTORS
from locomanip.terminations import Sunk

REWARDS: dict[str, Term] = {
    "striding": rewards.Striding(ROBOT.foot_frames, FEET, seconds=0.45, clearance=0.06),
    "standing_still": rewards.StandingStill(ROBOT.foot_frames, FEET, width=0.4),
    "close_tracking": rewards.LinearTracking(width=0.03, bounce=0.0),
    "close_yaw_tracking": rewards.YawTracking(width=0.04, wobble=0.0),
    "wide_tracking": rewards.LinearTracking(width=0.8, bounce=0.0),
    "wide_yaw_tracking": rewards.YawTracking(width=1.5, wobble=0.0),
    "walking": rewards.Striding(ROBOT.foot_frames, FEET, seconds=0.38, overlap=0.06),
    "hasty_steps": rewards.HastySteps(FEET, seconds=0.26),
    "flight": rewards.Flight(FEET),
    "marching": rewards.Marching(ROBOT.foot_frames, FEET, clearance=0.07),
    "foot_force": rewards.FootOverload(FEET, 600.0),
    "knee_speed": rewards.SpeedLimits({"knee": 12.0}),
    "height": rewards.HeightError(0.76),
    "alive": rewards.alive,
}

WALK = {"rewards": REWARDS, "events": MOTORS, "terminations": {"sunk": Sunk(0.5)}}
SEATED = WALK | {"critic_observations": model_state.STATE}

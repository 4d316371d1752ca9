"""Terms that help to train the G1 on foot, beyond the task's. None of them reaches the actor."""

from locomanip import rewards
from locomanip.core import Term
from locomanip.robots.g1 import ROBOT
from locomanip.tasks.g1 import model_state
from locomanip.tasks.g1.velocity import FEET

REWARDS: dict[str, Term] = {
    "striding": rewards.Striding(ROBOT.foot_frames, FEET, seconds=0.45, clearance=0.06),
    "standing_still": rewards.StandingStill(ROBOT.foot_frames, FEET, width=0.4),
    "close_tracking": rewards.LinearTracking(width=0.03, bounce=0.0),
    "close_yaw_tracking": rewards.YawTracking(width=0.04, wobble=0.0),
}

WALK = {"rewards": REWARDS}
SEATED = WALK | {"critic_observations": model_state.STATE}

"""Terms that help to train the G1 on foot, beyond the task's. None of them reaches the actor."""

from locomanip import rewards
from locomanip.commands import command_size
from locomanip.core import Array, State, Term
from locomanip.maths import length
from locomanip.robots.g1 import ROBOT
from locomanip.sensors import linear_velocity, position
from locomanip.tasks.g1 import model_state
from locomanip.tasks.g1.velocity import FEET

STEP_SECONDS, CLEARANCE = 0.45, 0.06
MOVING, FOOT_SPEED = 0.05, 0.4


def striding(state: State) -> Array:
    """From 0 to 1, when moving: one foot stands and the other is lifted, for a step's time."""
    phase, heights = FEET.phase(state) * state.dt, position(state, ROBOT.foot_frames)[..., 2]
    single = (phase.prod(-1) < 0) & (state.xp.amax(phase, -1) < STEP_SECONDS)
    fresh = state.xp.amin(phase, -1) > -2 * STEP_SECONDS  # So that the feet take turns.
    lifted = (abs(heights[:, 0] - heights[:, 1]) / CLEARANCE).clip(None, 1.0)
    return (0.4 + 0.6 * lifted) * (single & fresh & (command_size(state) > MOVING))


def standing_still(state: State) -> Array:
    """From 0 to 1, at rest: both feet stay on the floor, and move slowly."""
    speed = length(linear_velocity(state, ROBOT.foot_frames)).sum(-1)
    planted = (FEET.phase(state) < 0).all(-1)
    return 0.5 * (planted + state.xp.exp(-speed / FOOT_SPEED)) * (command_size(state) <= MOVING)


REWARDS: dict[str, Term] = {
    "striding": striding,
    "standing_still": standing_still,
    "close_tracking": rewards.PlanarTracking(width=0.03),
    "close_yaw_tracking": rewards.YawTracking(width=0.04, wobble=0.0),
}

WALK = {"rewards": REWARDS}
SEATED = WALK | {"critic_observations": model_state.STATE}

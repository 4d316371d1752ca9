"""A term that helps to train the G1 on foot, beyond the task's. It does not reach the actor."""

from locomanip.commands import command_size
from locomanip.core import Array, State, Term
from locomanip.envs.g1_velocity import FEET
from locomanip.robots import g1
from locomanip.sensors import position

STEP_SECONDS, CLEARANCE = 0.45, 0.06


def striding(state: State) -> Array:
    """From 0 to 1, when moving: one foot stands and the other is lifted, for a step's time."""
    phase, heights = FEET.phase(state) * state.dt, position(state, g1.FOOT_SITES)[..., 2]
    single = (phase.prod(-1) < 0) & (state.xp.amax(phase, -1) < STEP_SECONDS)
    fresh = state.xp.amin(phase, -1) > -2 * STEP_SECONDS  # So that the feet take turns.
    lifted = (abs(heights[:, 0] - heights[:, 1]) / CLEARANCE).clip(None, 1.0)
    return (0.4 + 0.6 * lifted) * (single & fresh & (command_size(state) > 0.05))


REWARDS: dict[str, Term] = {"striding": striding}

"""Terms that help to train stage 2, beyond stage 1's. None of them reaches the actor."""

from locomanip.core import Array, Observation, State, Term
from locomanip.tasks.go2 import shaping as stage_1
from locomanip.tasks.go2.arm_track import LEFT_PAD
from locomanip.tasks.touch.levels.whole_body import TouchError


def touch_precision(state: State) -> Array:
    """Σ exp(-|e| / 0.05) over the descriptor's errors, so that a noisy one hides no other."""
    return state.xp.exp(abs(TouchError(LEFT_PAD)(state)) / -0.05).sum(-1)


REWARDS: dict[str, Term] = stage_1.REWARDS | {"touch_precision": touch_precision}
CRITIC_EXTRAS = stage_1.CRITIC_EXTRAS | {"from_stance": Observation(stage_1.from_stance)}
TRACK = {"rewards": REWARDS, "critic_observations": CRITIC_EXTRAS}

"""Terms that help to train stage 2, beyond stage 1's. None of them reaches the actor."""

from locomanip import observations, rewards
from locomanip.core import Observation, Term
from locomanip.tasks.go2 import shaping as stage_1
from locomanip.tasks.go2.arm_track import LEFT_PAD

REWARDS: dict[str, Term] = stage_1.REWARDS | {"touch_precision": rewards.TouchPrecision(LEFT_PAD)}
CRITIC_EXTRAS = stage_1.CRITIC_EXTRAS | {"from_stance": Observation(observations.from_stance)}
TRACK = {"rewards": REWARDS, "critic_observations": CRITIC_EXTRAS}

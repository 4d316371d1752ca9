"""Events: random models, random starts and disturbances."""

from locomanip.events.disturbances import Every, Push
from locomanip.events.model import Randomize
from locomanip.events.starts import EncoderBias, FollowHeight, Scatter

__all__ = ["EncoderBias", "Every", "FollowHeight", "Push", "Randomize", "Scatter"]

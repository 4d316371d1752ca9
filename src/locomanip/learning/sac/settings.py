"""SAC's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from locomanip.learning.settings import LearnerSettings, Settings


@dataclass(frozen=True, kw_only=True)
class Networks(Settings):
    """The form of the actor and of both critics."""

    actor: tuple[int, ...] = (256, 128)
    critic: tuple[int, ...] = (256, 128)
    activation: Literal["elu", "swish"] = "swish"
    action_scale: float = 0.4
    """The largest action. SAC starts by trying its whole range, and the env's fells a robot."""
    std: float = 0.3
    """The noise that a new actor starts with."""

    def rules(self) -> Mapping[str, object]:
        return self.positive("action_scale", "std")


@dataclass(frozen=True, kw_only=True)
class Replay(Settings):
    """What is collected and kept. A checkpoint leaves it out, so it fills anew on resuming."""

    worlds: int = 256
    horizon: int = 24
    """Steps per world between two rows of the log."""
    capacity: int = 500_000
    warmup: int = 20_000
    """Steps to collect before learning."""

    def rules(self) -> Mapping[str, object]:
        fits = {"capacity must be at least warmup": self.capacity >= self.warmup}
        return self.positive("worlds", "horizon", "warmup") | fits


@dataclass(frozen=True, kw_only=True)
class Updates(Settings):
    """How it is learned from."""

    updates: int = 2
    """After each step of the batch."""
    batch: int = 512
    learning_rate: float = 3e-4
    gamma: float = 0.98
    return_steps: int = 3
    target_std: float = 0.15
    """The temperature adapts, to keep the entropy of this much noise."""

    def rules(self) -> Mapping[str, object]:
        return self.positive("updates", "batch", "learning_rate", "return_steps", "target_std")


@dataclass(frozen=True, kw_only=True)
class SAC(LearnerSettings):
    """Soft actor-critic, with categorical critics that see privileged state."""

    NAME = "sac"
    LEARNER = "locomanip.learning.sac.learner:SacLearner"

    networks: Networks = field(default_factory=Networks)
    replay: Replay = field(default_factory=Replay)
    learning: Updates = field(default_factory=Updates)
    mirror: bool = True
    """Also learn from each sample's mirror image."""

    def shape(self) -> object:
        return self.networks

"""The model-based learner's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from locomanip.learning.settings import LearnerSettings, Settings


@dataclass(frozen=True, kw_only=True)
class Costs(Settings):
    """Weights of what an imagined step costs. Most are of a square, in SI units."""

    tracking: tuple[float, float, float] = (150.0, 120.0, 25.0)
    """Of the errors in vx, vy and yaw rate."""
    bounce: float = 4.0
    """Of the pelvis's vertical speed."""
    action_rate: float = 0.2
    action_acceleration: float = 0.01
    torso_tilt: float = 30.0
    leaning: tuple[float, float] = (4000.0, 1000.0)
    """Of the pelvis's and the torso's tilts beyond those that the robot readily comes back from."""
    seat_tilt: float = 4000.0
    off_centre: float = 2000.0
    """Of the distance from the seat's middle."""
    near_edge: float = 8000.0
    """Of that distance beyond 5 cm."""
    sliding: float = 200_000.0
    """Of the distance over the seat from where the rollout began."""
    lift: float = 6000.0
    """Of the height over the seat, which is not squared."""
    surprise: float = 70.0
    """Of the error that the model expects to make. It keeps the policy where the model holds."""
    other_rewards: float = 2.0
    """Of the task's remaining rewards, as the model predicts them."""


@dataclass(frozen=True, kw_only=True)
class Experience(Settings):
    """The real steps."""

    worlds: int = 256
    horizon: int = 3
    """Per world, in an iteration."""
    exploration: tuple[float, float] = (0.03, 0.18)
    """The least and the most action noise that a world has, in the paper's units."""
    capacity: int = 2_000_000
    """How many to keep. Each takes 0.6 kB, in memory and in the checkpoint."""
    warmup: int = 60_000
    """How many come before the model starts to learn."""

    def rules(self) -> Mapping[str, object]:
        return self.positive("worlds", "horizon", "warmup")


@dataclass(frozen=True, kw_only=True)
class Model(Settings):
    """The network that predicts a step, and its updates."""

    width: int = 256
    blocks: int = 3
    model_updates: int = 4
    """Per iteration."""
    model_batch: int = 2048
    """Real steps in each."""
    window: int = 8
    """The model learns to predict so many steps in a row, each from its own last prediction."""
    model_rate: float = 1.5e-3

    def rules(self) -> Mapping[str, object]:
        fits = {"model_batch cannot be less than window": self.model_batch >= self.window}
        return self.positive("width", "blocks", "model_updates", "model_rate", "window") | fits


@dataclass(frozen=True, kw_only=True)
class Imagining(Settings):
    """The actor's updates, on rollouts in the model."""

    actor_start: int = 250_000
    """Real steps before the actor starts to learn. Its rate then rises over as many."""
    actor_updates: int = 1
    """Per iteration. An actor that outruns the model learns the model's errors."""
    actor_batch: int = 256
    actor_rate: float = 2e-4
    imagined_steps: int = 40
    taught_steps: int = 24
    """The actor learns from only so many of them, since later ones see too little of the future."""
    outlier: float = 100.0
    """Caps a rollout's gradient at so many times the median. A low cap hides the rare falls."""
    gamma: float = 0.98
    new_commands: float = 0.2
    """The share of imagined rollouts that start with a new command."""

    def rules(self) -> Mapping[str, object]:
        actor = "actor_start", "actor_updates", "actor_batch", "actor_rate"
        fits = self.taught_steps <= self.imagined_steps
        rule = "taught_steps cannot be more than imagined_steps"
        return self.positive(*actor, "taught_steps", "outlier") | {rule: fits}


@dataclass(frozen=True, kw_only=True)
class ModelBased(LearnerSettings):
    """Improves a seated policy whose weights are tied. It runs on the CPU, whatever the device."""

    NAME = "model_based"
    LEARNER = "locomanip.learning.model_based.learner:ModelBasedLearner"

    experience: Experience = field(default_factory=Experience)
    model: Model = field(default_factory=Model)
    imagining: Imagining = field(default_factory=Imagining)
    costs: Costs = field(default_factory=Costs)
    anneal: float = 0.3
    """Both rates fall linearly over the stage, to this share."""
    bfloat16: bool = True
    """Faster on a CPU that has it, and much slower on one that does not."""

    def rules(self) -> Mapping[str, object]:
        own, least = self.experience, self.model.window * self.experience.worlds
        rule = f"capacity and warmup must each hold a window of every world: {least} steps"
        return {rule: min(own.capacity, own.warmup) >= least}

    def shape(self) -> object:
        # The stored steps are told apart by world from their places in the ring.
        return self.model.width, self.model.blocks, self.experience.capacity, self.experience.worlds

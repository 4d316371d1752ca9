"""Every setting of a model-based run."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from locomanip.learning.ppo.settings import Run


@dataclass(frozen=True, kw_only=True)
class Costs:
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
class Config(Run):
    """Improve a policy on the CPU. Running the same command again resumes."""

    # The stored steps are told apart by world from their places in the ring.
    FIXED = ("env_id", "init", "width", "blocks", "capacity", "worlds")
    REWARDING = tuple(f"costs.{cost.name}" for cost in fields(Costs))
    TRAINER = "examples/model_based"
    OWN_KEY = "dynamics"

    env_id: Literal["G1Seated-v0"] = "G1Seated-v0"
    out: Path = Path("runs/model_based")
    """The folder for the checkpoint, TensorBoard logs and policy.onnx."""
    steps: int = 2_100_000
    """Env steps to train for."""
    init: str = "G1Seated-v0"
    """The policy to start from: an ONNX file from either trainer, or the id for its reference.
    One from this trainer keeps its own costs, but for those that you set."""
    save_seconds: float = 300.0
    bfloat16: bool = True
    """Faster on a CPU that has it, and much slower on one that does not."""

    worlds: int = 256
    horizon: int = 3
    """Real steps per world in an iteration."""
    exploration: tuple[float, float] = (0.03, 0.18)
    """The least and the most action noise that a world has, in the paper's units."""
    command_seconds: tuple[float, float] = (2.0, 7.0)
    """How long a command lasts. Falls come just after it changes, or once the robot is at speed."""
    capacity: int = 2_000_000
    """Real steps to keep. Each takes 0.6 kB, in memory and in the checkpoint."""
    warmup: int = 60_000
    """Real steps before the model starts to learn."""

    width: int = 256
    blocks: int = 3
    model_updates: int = 4
    """Per iteration."""
    model_batch: int = 2048
    """Real steps in each."""
    window: int = 8
    """The model learns to predict so many steps in a row, each from its own last prediction."""
    model_rate: float = 1.5e-3

    actor_start: int = 250_000
    """Real steps before the actor starts to learn. Its rate then rises over as many."""
    actor_updates: int = 1
    """Per iteration. An actor that outruns the model learns the model's errors."""
    actor_batch: int = 256
    actor_rate: float = 2e-4
    anneal: float = 0.3
    """Both rates fall linearly over the run, to this share."""
    imagined_steps: int = 40
    taught_steps: int = 24
    """The actor learns from only so many of them, since later ones see too little of the future."""
    outlier: float = 100.0
    """Caps a rollout's gradient at so many times the median. A low cap hides the rare falls."""
    gamma: float = 0.98
    new_commands: float = 0.2
    """The share of imagined rollouts that start with a new command."""
    costs: Costs = Costs()

    def __post_init__(self) -> None:
        self._require_positive("steps", "worlds", "horizon", "warmup", "width", "blocks")
        self._require_positive("model_updates", "model_batch", "model_rate", "actor_start")
        self._require_positive("window", "outlier")
        self._require_positive("actor_updates", "actor_batch", "actor_rate", "taught_steps")
        if self.taught_steps > self.imagined_steps:
            raise ValueError("taught_steps cannot be more than imagined_steps.")
        if self.model_batch < self.window:
            raise ValueError("model_batch cannot be less than window.")
        if min(self.capacity, self.warmup) < (least := self.window * self.worlds):
            raise ValueError(
                f"capacity and warmup must each hold a window of every world: {least} steps."
            )

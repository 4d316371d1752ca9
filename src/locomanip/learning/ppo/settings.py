"""Every setting of a training run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from tyro.conf import Suppress

Pairs = tuple[tuple[str, float], ...]


@dataclass(frozen=True, kw_only=True)
class Run:
    """What logs and checkpoints need to know of any trainer's settings."""

    FIXED: ClassVar[tuple[str, ...]]
    """The settings that cannot change when a run is resumed."""
    REWARDING: ClassVar[tuple[str, ...]]
    """The settings that decide what is rewarded. A dot leads into a group of them."""
    TRAINER: ClassVar[str]
    """How a policy file names this trainer."""
    OWN_KEY: ClassVar[str]
    """A key that only this trainer's checkpoints have."""

    env_id: str = "G1Seated-v0"
    out: Path | None = None
    """The folder for the checkpoint, TensorBoard logs and policy.onnx; runs/ENV_ID by default."""
    threads: int | None = None
    """CPU threads for physics and torch; all cores by default."""
    seed: int = 0
    save_seconds: float = 60.0
    steps: int = 983_040_000
    """Env steps to train for, over all worlds and processes."""
    init: str | None = None
    unset: Suppress[tuple[tuple[str, Any], ...] | None] = field(default=None, compare=False)
    """Which of `REWARDING` nobody chose, with the values that they have for want of a choice.
    While one has that value, `init`'s takes its place. By default: all, with their defaults."""

    @property
    def folder(self) -> Path:
        """Where the run is kept."""
        return self.out or Path("runs") / self.env_id

    @property
    def policy_path(self) -> Path:
        """Where its policy is exported to."""
        return self.folder / "policy.onnx"

    def _require_positive(self, *names: str) -> None:
        for name in names:
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above zero, not {getattr(self, name)}.")


@dataclass(frozen=True, kw_only=True)
class Config(Run):
    """Train with PPO. Running the same command again resumes from the last checkpoint."""

    FIXED = (
        *("env_id", "variant", "actor", "critic", "encoder", "estimator", "activation"),
        *("action_scale", "optimizer", "tied", "init", "critic_extras"),
        *("std", "std_by_joint", "new_std"),
    )
    REWARDING = (
        *("rewards", "foot_slip", "failure_cost", "hand_drift", "foot_drift", "imbalance"),
        *("missed_step", "march", "give_up"),
    )
    TRAINER = "examples/ppo"
    OWN_KEY = "critic_state_dict"

    device: str = "cuda"
    """cpu, cuda, or warp-cpu. Under torchrun, each process takes its own GPU."""
    init: str | None = None
    """Fine-tune this policy: an ONNX file from this trainer, or an id for its reference policy.
    It keeps its own rewards, but for the options that you set."""
    critic_warmup: int = 50
    """When fine-tuning, iterations in which only the new critic learns."""
    new_std: bool = False
    """When fine-tuning, explore by std and std_by_joint rather than as that policy did."""
    frozen: Literal["legs", "reflex"] | None = None
    """The part of a tactile actor that does not learn."""

    symmetry: bool = True
    """The paper's SY: mirrored samples and a mirror loss."""
    tied: bool = False
    """Get that symmetry from tied weights instead, which is exact and cheaper."""
    foot_slip: bool = False
    """The paper's FS: keep the task's cost on slipping feet."""
    curriculum: bool = True
    """The paper's CC: train at curriculum level 0 for the first curriculum_share of the steps."""
    curriculum_share: float = 0.2
    curriculum_term: str | None = None
    """FAME's curriculum instead: the level rises in small steps while this reward is high."""
    rewards: Pairs = ()
    """Reward weights to train with in place of the task's, as NAME WEIGHT pairs. It also takes
    the names in whole_body.py for the Go2, and in walking.py for the G1."""
    failure_cost: float = 0.0
    """Taken from the reward, in training only, when an episode fails."""
    command_seconds: tuple[float, float] | None = None
    """How long a velocity or pose command lasts in training."""
    standing: float | None = None
    """The share of velocity commands in training that ask to rest."""
    low_drills: float = 0.0
    """The share of the Go2's episodes in training whose goals are all low and straight ahead."""
    episode_steps: int | None = None
    """How long an episode lasts in training."""
    force_chance: float | None = None
    """The chance per step of new hand forces in training."""
    start_spread: float = 1.0
    """Scales how far starts are scattered in training. Above 1, it practises more near-falls."""
    shove_scale: float = 1.0
    """Scales the H1-2's and the Go2's pushes and starting speeds in training."""
    hand_drift: float = 0.0
    """The weight of a reward for the H1-2's hands staying in place, which the paper lacks."""
    foot_drift: float = 0.0
    """The weight of a cost on the travel of its feet, likewise."""
    imbalance: float = 0.0
    """The weight of a cost on its capture point's distance from the middle of its feet."""
    missed_step: float = 0.0
    """The weight of a cost for not stepping when that point is beyond the feet."""
    march: float = 0.0
    """The weight of a reward for stepping on the spot, from which stepping to recover grows."""
    give_up: float | None = None
    """End an episode in training when that distance is over this, in m."""
    critic_extras: bool = False
    """Also show the critic what the added rewards depend on, on the H1-2 and the Go2."""

    variant: Literal["mlp", "fame", "fame-pose", "raw-force", "pooled", "tactile"] = "mlp"
    """A plain MLP; FAME's networks with a latent of pose and forces, of the pose, or none; or the
    Go2's, which averages old frames, and in stage 2 has a reflex to touch."""
    actor: tuple[int, ...] = (512, 256, 128)
    critic: tuple[int, ...] = (512, 256, 128)
    encoder: tuple[int, ...] = (256, 128)
    estimator: tuple[int, ...] = (256, 256)
    activation: Literal["elu", "swish"] = "elu"
    action_scale: float = 0.25
    """The env's action for a network output of 1. With 0.25 the network works in paper units."""
    std: float = 1.0
    """Starting exploration noise, in the network's units."""
    std_by_joint: Pairs = ()
    """Exceptions to std, as PATTERN STD pairs."""

    worlds: int = 4096
    """Worlds per process."""
    horizon: int = 24
    """Steps per world between updates."""
    epochs: int = 5
    estimator_epochs: int = 5
    minibatches: int = 4
    estimator_minibatches: int = 4
    optimizer: Literal["adam", "soap"] = "adam"
    learning_rate: float = 1e-3
    """Adapts to hold the KL divergence of an update near kl."""
    kl: float = 0.01
    gamma: float = 0.99
    lam: float = 0.95
    cut_at_commands: bool = False
    """Treat a new command like a time-out, so that the luck of its draw stays out of advantages."""
    clip: float = 0.2
    clip_value: bool = True
    """Whether that clip also holds the critic near its old values."""
    entropy: float = 0.01
    anneal: float = 1.0
    """kl and entropy fall linearly over the run, to this share of their values."""
    mirror_loss: float = 1.0
    mirror_critic: bool = False
    """Whether the mirror loss also covers the critic."""

    def __post_init__(self) -> None:
        self._require_positive("steps", "worlds", "horizon", "epochs", "minibatches", "std")
        self._require_positive("estimator_epochs", "estimator_minibatches", "learning_rate")
        optional = "episode_steps", "give_up"
        self._require_positive(*(name for name in optional if getattr(self, name) is not None))
        if self.minibatches > self.worlds * self.horizon:
            raise ValueError("There are more minibatches than samples (worlds times horizon).")

    @property
    def tied_weights(self) -> bool:
        """Whether the networks are symmetric by construction."""
        return self.symmetry and self.tied

"""PPO's settings. The defaults are those of "Stay Seated" (arXiv 2608.28090), for a GPU."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from locomanip.learning.settings import LearnerSettings, Settings


@dataclass(frozen=True, kw_only=True)
class Networks(Settings):
    """The actor's and the critic's form."""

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

    def rules(self) -> Mapping[str, object]:
        layers = self.actor, self.critic, self.encoder, self.estimator
        widths = {
            "Each network needs widths above zero": all(min(w, default=0) > 0 for w in layers)
        }
        return widths | self.positive("action_scale")


@dataclass(frozen=True, kw_only=True)
class Exploration(Settings):
    """The noise that a new actor starts with, in the network's units."""

    std: float = 1.0
    std_by_joint: Mapping[str, float] = field(default_factory=dict)
    """Exceptions, by patterns of names."""

    def rules(self) -> Mapping[str, object]:
        return {"Each std must be above zero": min(self.std, *self.std_by_joint.values(), 1) > 0}


@dataclass(frozen=True, kw_only=True)
class Rollouts(Settings):
    """What is collected between updates, and how it is valued."""

    worlds: int = 4096
    """Per process."""
    horizon: int = 24
    """Steps per world."""
    gamma: float = 0.99
    lam: float = 0.95
    cut_at_commands: bool = False
    """Treat a new velocity command like a time-out, so its luck stays out of the advantages."""

    def rules(self) -> Mapping[str, object]:
        shares = {"gamma and lam must be from 0 to 1": 0 <= self.gamma <= 1 >= self.lam >= 0}
        return self.positive("worlds", "horizon") | shares


@dataclass(frozen=True, kw_only=True)
class Updates(Settings):
    """How a rollout is learned from."""

    epochs: int = 5
    minibatches: int = 4
    estimator_epochs: int = 5
    estimator_minibatches: int = 4
    optimizer: Literal["adam", "soap"] = "adam"
    learning_rate: float = 1e-3
    """It adapts, to hold the KL divergence of an update near `kl`."""
    kl: float = 0.01
    clip: float = 0.2
    clip_value: bool = True
    """Whether that clip also holds the critic near its old values."""
    entropy: float = 0.01
    anneal: float = 1.0
    """`kl` and `entropy` fall linearly over the stage, to this share of their values."""
    smoothness: float = 0.0
    """Weight of a loss on the squared step from the last action to the actor's mean."""
    centring: float = 0.0
    """Weight of a loss on the mean's own square, which keeps idle joints from drifting."""

    def rules(self) -> Mapping[str, object]:
        counts = "epochs", "minibatches", "estimator_epochs", "estimator_minibatches"
        losses = {
            "smoothness and centring must not be negative": self.smoothness >= 0 <= self.centring
        }
        return self.positive(*counts, "learning_rate", "kl", "clip") | losses


@dataclass(frozen=True, kw_only=True)
class Mirroring(Settings):
    """The paper's SY."""

    symmetry: Literal["none", "mirrored", "tied"] = "mirrored"
    """Mirrored samples with a mirror loss, or tied weights, which are exact and cheaper."""
    mirror_loss: float = 1.0
    mirror_critic: bool = False
    """Whether the mirror loss also covers the critic."""


@dataclass(frozen=True, kw_only=True)
class Curriculum(Settings):
    """When the task's level rises. A stage starts at that of the last, and at 1 it stays."""

    curriculum_share: float = 0.2
    """The paper's CC: the level jumps to 1 after this share of the stage's steps."""
    curriculum_term: str | None = None
    """FAME's rule instead: the level rises in small steps while this reward is high."""


@dataclass(frozen=True, kw_only=True)
class FineTuning(Settings):
    """For a stage that starts from a policy file, which has no critic."""

    critic_warmup: int = 50
    """Iterations in which only the new critic learns."""
    new_std: bool = False
    """Explore by `std`, rather than as that policy did."""
    frozen: Literal["legs", "reflex"] | None = None
    """The part of a tactile actor that does not learn."""


@dataclass(frozen=True, kw_only=True)
class PPO(LearnerSettings):
    """Proximal policy optimisation, with a critic that sees privileged state."""

    NAME = "ppo"
    LEARNER = "locomanip.learning.ppo.learner:PpoLearner"

    networks: Networks = field(default_factory=Networks)
    exploration: Exploration = field(default_factory=Exploration)
    rollouts: Rollouts = field(default_factory=Rollouts)
    updates: Updates = field(default_factory=Updates)
    mirroring: Mirroring = field(default_factory=Mirroring)
    curriculum: Curriculum = field(default_factory=Curriculum)
    fine_tuning: FineTuning = field(default_factory=FineTuning)

    def rules(self) -> Mapping[str, object]:
        enough = self.updates.minibatches <= self.rollouts.worlds * self.rollouts.horizon
        return {"minibatches must be at most the samples, worlds times horizon": enough}

    @property
    def tied(self) -> bool:
        """Whether the networks are symmetric by construction."""
        return self.mirroring.symmetry == "tied"

    def shape(self) -> object:
        return self.networks, self.updates.optimizer, self.tied

"""The planner's settings. The defaults are the paper's, and UMI's where it is silent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from locomanip.learning.settings import LearnerSettings, Settings

Variant = Literal["P1", "P2", "P3", "P4"]


@dataclass(frozen=True, kw_only=True)
class Data(Settings):
    """What it imitates."""

    dataset: str | None = None
    """A Minari id, or a dataset's folder. By default the run records the task's expert."""
    demonstrations: int = 200
    """How many it then records."""
    validation: float = 0.05
    """The share of episodes that are held out."""

    def rules(self) -> Mapping[str, object]:
        share = {"validation must be from 0 to 0.5": 0 <= self.validation <= 0.5}
        return self.positive("demonstrations") | share


@dataclass(frozen=True, kw_only=True)
class Plans(Settings):
    """What it sees and plans."""

    variant: Variant = "P4"
    """P1 has no touch. P2 sees it, P3 also plans it, and in P4 the controller tracks that plan."""
    frames: int = 2
    """Observations that it sees, 0.1 s apart."""
    horizon: int = 16
    execute: int = 5
    """Steps of a plan that are followed. 5 replans at 2 Hz."""

    def rules(self) -> Mapping[str, object]:
        fits = {"execute must be at most horizon": self.execute <= self.horizon}
        return self.positive("frames", "execute") | fits

    @property
    def sees_touch(self) -> bool:
        """From P2 on."""
        return self.variant != "P1"

    @property
    def plans_touch(self) -> bool:
        """From P3 on."""
        return self.variant in ("P3", "P4")


@dataclass(frozen=True, kw_only=True)
class Vision(Settings):
    """For a dataset that has images."""

    encoder: Literal["clip", "small"] = "clip"
    """A fine-tuned CLIP ViT-B/16, or three convolutions."""
    images: int = 2
    """How many of the latest frames have their image encoded."""
    augment: bool = True
    """Crop images to 95%, and jitter their colours."""


@dataclass(frozen=True, kw_only=True)
class Network(Settings):
    """The U-Net, and what comes before it."""

    hidden: tuple[int, ...] = ()
    """An MLP between the observations and the U-Net."""
    sketch: bool = False
    """Regress a first guess of the plan from that MLP, for the U-Net to refine."""
    channels: tuple[int, ...] = (256, 512, 1024)
    blocks: int = 2
    """Residual blocks at each level."""
    kernel: int = 5
    embedding: int = 128
    """The size of the diffusion step's."""

    def rules(self) -> Mapping[str, object]:
        eights = self.channels and not any(own % 8 for own in self.channels)
        return self.positive("blocks") | {
            "channels must be multiples of 8": eights,
            "kernel must be odd": self.kernel % 2,
        }


@dataclass(frozen=True, kw_only=True)
class Denoising(Settings):
    """The diffusion itself."""

    prediction: Literal["epsilon", "sample"] = "epsilon"
    """The noise, or the clean plan."""
    robust: bool = False
    """Punish large errors in proportion, not squared, so that a demonstrator's slips count less."""
    diffusion_steps: int = 50
    ddim_steps: int = 16
    perturbation: float = 0.1
    """Extra noise on the U-Net's input."""

    def rules(self) -> Mapping[str, object]:
        fits = self.ddim_steps <= self.diffusion_steps
        return self.positive("ddim_steps") | {"ddim_steps must be at most diffusion_steps": fits}


@dataclass(frozen=True, kw_only=True)
class Updates(Settings):
    """A stage's steps count these."""

    batch: int = 32
    optimizer: Literal["adamw", "soap"] = "adamw"
    learning_rate: float = 3e-4
    """It falls along a cosine. CLIP gets a tenth of it."""
    warmup: int = 2000

    def rules(self) -> Mapping[str, object]:
        return self.positive("batch", "learning_rate")


@dataclass(frozen=True, kw_only=True)
class Diffusion(LearnerSettings):
    """A diffusion policy over the gripper's targets."""

    NAME = "diffusion"
    LEARNER = "locomanip.learning.diffusion.learner:DiffusionLearner"
    EXTRA = "diffusion"
    EXPORTS_ON_THE_WAY = False  # Tracing its denoising steps takes as long as much of a short run.

    data: Data = field(default_factory=Data)
    plans: Plans = field(default_factory=Plans)
    vision: Vision = field(default_factory=Vision)
    network: Network = field(default_factory=Network)
    denoising: Denoising = field(default_factory=Denoising)
    updates: Updates = field(default_factory=Updates)

    def rules(self) -> Mapping[str, object]:
        halves = self.plans.horizon % 2 ** (len(self.network.channels) - 1) == 0
        return {
            "images must be from 1 to frames": 0 < self.vision.images <= self.plans.frames,
            "horizon must halve at each level of channels": halves,
        }

    def shape(self) -> object:
        return self.data, self.plans, self.vision, self.network, self.updates.optimizer

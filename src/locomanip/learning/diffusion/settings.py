"""Every setting of a training run, and the recipes that the command line starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Variant = Literal["P1", "P2", "P3", "P4"]


@dataclass(frozen=True, kw_only=True)
class Config:
    """Train a diffusion planner. Running the same command again resumes from its checkpoint."""

    dataset: str = "locomanip/Go2Reorient-v1/scripted-v0"
    """A Minari id, or a dataset's folder."""
    env_id: str | None = None
    """The task, if the dataset does not name it."""
    variant: Variant = "P4"
    """P1 has no touch. P2 sees it, P3 also plans it, and in P4 the controller tracks that plan."""
    out: Path | None = None
    """The folder for the checkpoint and policy.onnx; runs/ENV_ID/VARIANT by default."""
    device: str = "cuda"
    threads: int | None = None
    """CPU threads; all cores by default."""
    seed: int = 0
    save_seconds: float = 60.0

    frames: int = 2
    """Observations that the planner sees, 0.1 s apart."""
    horizon: int = 16
    execute: int = 5
    """Steps of a plan that are followed. 5 replans at 2 Hz."""

    encoder: Literal["clip", "small"] = "clip"
    """For the image, if the dataset has one: a fine-tuned CLIP ViT-B/16, or three convolutions."""
    images: int = 2
    """How many of the latest frames have their image encoded."""
    augment: bool = True
    """Crop images to 95%, and jitter their colours."""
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
    prediction: Literal["epsilon", "sample"] = "epsilon"
    """The noise, or the clean plan."""
    robust: bool = False
    """Punish large errors in proportion, not squared, so that a demonstrator's slips count less."""
    diffusion_steps: int = 50
    ddim_steps: int = 16
    perturbation: float = 0.1
    """Extra noise on the U-Net's input."""

    steps: int = 100_000
    """Gradient steps. These are about 300 epochs of 100 short demonstrations."""
    batch: int = 32
    optimizer: Literal["adamw", "soap"] = "adamw"
    learning_rate: float = 3e-4
    """It falls along a cosine. CLIP gets a tenth of it."""
    warmup: int = 2000
    validation: float = 0.05
    """The share of episodes that are held out."""

    def __post_init__(self) -> None:
        counts = "frames", "execute", "blocks", "ddim_steps", "steps", "batch", "learning_rate"
        for name in counts:
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above zero, not {getattr(self, name)}.")
        rules = {
            "images must be from 1 to frames": 0 < self.images <= self.frames,
            "execute must be at most horizon": self.execute <= self.horizon,
            "ddim_steps must be at most diffusion_steps": self.ddim_steps <= self.diffusion_steps,
            "channels must be multiples of 8": self.channels
            and not any(c % 8 for c in self.channels),
            "horizon must halve at each level of channels": self.horizon
            % 2 ** (len(self.channels) - 1)
            == 0,
            "kernel must be odd": self.kernel % 2,
            "validation must be from 0 to 0.5": 0 <= self.validation <= 0.5,
        }
        for rule, holds in rules.items():
            if not holds:
                raise ValueError(f"{rule}.")

    @property
    def sees_touch(self) -> bool:
        """From P2 on."""
        return self.variant != "P1"

    @property
    def plans_touch(self) -> bool:
        """From P3 on."""
        return self.variant in ("P3", "P4")


RECIPES = {
    "paper": ("The paper's networks, with UMI's settings where it is silent, for a GPU.", Config()),
    "cpu": (
        "Small, and tuned to learn in minutes on one core.",
        Config(
            device="cpu",
            encoder="small",
            images=1,
            augment=False,
            hidden=(256, 256, 128),
            sketch=True,
            channels=(24, 48),
            blocks=1,
            kernel=3,
            embedding=16,
            prediction="sample",
            robust=True,
            ddim_steps=4,
            perturbation=0.0,
            steps=2000,
            batch=256,
            optimizer="soap",
            learning_rate=3e-3,
            warmup=50,
        ),
    ),
}

"""The diffusion policy: its loss, and planning by DDIM."""

from functools import partial
from itertools import pairwise
from typing import Any

import torch
from diffusers import DDIMScheduler
from diffusers.models.embeddings import get_timestep_embedding
from torch import nn
from torch.nn.functional import mse_loss, smooth_l1_loss

from locomanip.learning.diffusion import encoders
from locomanip.learning.diffusion.data import Batch, Windows
from locomanip.learning.diffusion.features import decode, encode, features
from locomanip.learning.diffusion.settings import Diffusion
from locomanip.learning.diffusion.unet import UNet

SAMPLES = 50_000
"""The most that the scales are taken from."""
TOUCH_WEIGHT = 0.25
"""In the loss. Much of the coming touch is noise."""


class DiffusionPolicy(nn.Module):
    """Calling it with one tensor per key gives the plans, as a planner file does."""

    feature_mean: torch.Tensor
    feature_std: torch.Tensor
    middle: torch.Tensor
    spread: torch.Tensor

    def __init__(self, settings: Diffusion, data: Windows) -> None:
        super().__init__()
        self.settings, self.keys = settings, data.keys
        network, denoising = settings.network, settings.denoising
        self._measure(data)
        if "image" in self.keys:
            self.eye = encoders.Clip() if settings.vision.encoder == "clip" else encoders.Small()
        sizes = (self._inputs(data.observed(data.training[:1])).shape[1], *network.hidden)
        layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.SiLU())]
        self.encoder, (steps, values) = nn.Sequential(*layers), self.middle.shape
        self.sketch = nn.Linear(sizes[-1], steps * values) if network.sketch else None
        shape, condition = (
            (steps, values * (1 + network.sketch), values),
            sizes[-1] + network.embedding,
        )
        self.unet = UNet(shape, condition, network.channels, network.blocks, network.kernel)
        self.scheduler: Any = DDIMScheduler(
            denoising.diffusion_steps,
            beta_schedule="squaredcos_cap_v2",
            prediction_type=denoising.prediction,
            timestep_spacing="trailing",
        )
        self.scheduler.set_timesteps(denoising.ddim_steps)
        self._schedule = self.scheduler.timesteps.tolist()

    def forward(self, *observations: torch.Tensor) -> torch.Tensor:
        """DDIM starts from the mean of the noise, so the same observations give the same plan."""
        seen = dict(zip(self.keys, observations, strict=True))
        condition, sketch = self._understand(seen)
        plan = torch.zeros_like(self.middle).expand(condition.shape[0], -1, -1)
        for step in self._schedule:
            level = torch.full_like(condition[:, 0], step)
            output = self._denoise(plan, level, condition, sketch)
            plan = self.scheduler.step(output, step, plan).prev_sample
        return decode(self.middle + self.spread * plan, seen)

    def loss(self, seen: Batch, plan: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        """The mean error over the steps that the episodes have."""
        clean = ((encode(plan, seen) - self.middle) / self.spread).clip(-1, 1)
        level = torch.randint(
            self.settings.denoising.diffusion_steps, (len(plan),), device=plan.device
        )
        noise = torch.randn_like(clean)
        perturbed = noise + self.settings.denoising.perturbation * torch.randn_like(clean)
        condition, sketch = self._understand(seen)
        noisy = self.scheduler.add_noise(clean, perturbed, level)
        wanted = clean if self.settings.denoising.prediction == "sample" else noise
        error: Any = (
            partial(smooth_l1_loss, beta=0.05) if self.settings.denoising.robust else mse_loss
        )
        errors = error(self._denoise(noisy, level, condition, sketch), wanted, reduction="none")
        if sketch is not None:
            errors = errors + error(sketch, clean, reduction="none")
        weights = torch.where(torch.arange(plan.shape[-1], device=plan.device) < 7, 1, TOUCH_WEIGHT)
        return (errors * weights * real[..., None]).mean()

    def _inputs(self, seen: Batch) -> torch.Tensor:
        values = ((features(seen) - self.feature_mean) / self.feature_std).clip(-6, 6)
        if "image" not in seen:
            return values
        images = (
            seen["image"][:, -self.settings.vision.images :]
            .flatten(0, 1)
            .permute(0, 3, 1, 2)
            .float()
            / 255
        )
        if self.training and self.settings.vision.augment:
            images = encoders.augmented(images)
        return torch.cat(
            (values, self.eye(images).unflatten(0, (-1, self.settings.vision.images)).flatten(1)), 1
        )

    def _understand(self, seen: Batch) -> tuple[torch.Tensor, torch.Tensor | None]:
        condition = self.encoder(self._inputs(seen))
        if self.sketch is None:
            return condition, None
        return condition, self.sketch(condition).unflatten(1, self.middle.shape)

    def _denoise(
        self,
        noisy: torch.Tensor,
        level: torch.Tensor,
        condition: torch.Tensor,
        sketch: torch.Tensor | None,
    ) -> torch.Tensor:
        condition = torch.cat(
            (
                condition,
                get_timestep_embedding(level, self.settings.network.embedding, max_period=100),
            ),
            1,
        )
        if sketch is None:
            return self.unet(noisy, condition)
        output = self.unet(torch.cat((noisy, sketch), -1), condition)
        return output + sketch if self.settings.denoising.prediction == "sample" else output

    def _measure(self, data: Windows) -> None:
        """Features get unit variance, and each value of a plan spans [-1, 1]."""
        parts = []
        for steps in data.training[:: len(data.training) // SAMPLES + 1].split(1024):
            seen = data.observed(steps)
            parts.append((features(seen), encode(data.planned(steps)[0], seen)))
        values, codes = map(torch.cat, zip(*parts, strict=True))
        low, high = codes.amin(0), codes.amax(0)
        self.register_buffer("feature_mean", values.mean(0))
        self.register_buffer("feature_std", values.std(0, correction=0).clip(min=0.005))
        self.register_buffer("middle", (high + low) / 2)
        least = torch.where(torch.arange(codes.shape[-1]) < 7, 1.0, 0.1)  # Or noise would fill it.
        self.register_buffer("spread", ((high - low) / 2).maximum(least))

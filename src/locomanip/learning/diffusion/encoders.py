"""Image encoders. Both take (images, 3, height, width) with values from 0 to 1."""

import torch
from torch import nn
from torch.nn.functional import affine_grid, grid_sample, interpolate

from locomanip.core.extras import require

CLIP = "vit_base_patch16_clip_224.openai"
CLIP_FILE = "open_clip_model.safetensors"
"""Of the hub's `timm/vit_base_patch16_clip_224.openai`. Loading it runs no code."""
CROP, JITTER = 0.95, 0.3


class Clip(nn.Module):
    """The paper's: OpenAI's CLIP ViT-B/16, to be fine-tuned. It gives 768 values."""

    pixel_mean: torch.Tensor
    pixel_std: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.vit = require("timm", extra="clip").create_model(
            CLIP,
            pretrained=True,
            num_classes=0,
            pretrained_cfg_overlay={"hf_hub_filename": CLIP_FILE},
        )
        for name in ("mean", "std"):
            self.register_buffer(
                f"pixel_{name}", torch.tensor(self.vit.pretrained_cfg[name])[:, None, None]
            )

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        size = self.vit.pretrained_cfg["input_size"][1:]
        return self.vit(
            (interpolate(images, size, mode="bilinear") - self.pixel_mean) / self.pixel_std
        )


class Small(nn.Module):
    """Three convolutions that keep track of where things are. It gives 48 values."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(nn.Conv2d(3, 16, 4, 4), nn.SiLU()),
            *(nn.Conv2d(16, 24, 3, 2, 1), nn.SiLU()),
            *(nn.Conv2d(24, 12, 3, 2, 1), nn.SiLU()),
            *(nn.Flatten(), nn.LazyLinear(48), nn.LayerNorm(48)),
        )

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.layers(4 * images - 2)


def augmented(images: torch.Tensor) -> torch.Tensor:
    """A random crop at the same size, with each colour scaled at random."""
    draws = 2 * torch.rand(len(images), 5, device=images.device) - 1
    zoom = CROP * torch.eye(2, device=images.device).expand(len(images), 2, 2)
    moves = torch.cat((zoom, (1 - CROP) * draws[:, :2, None]), -1)
    grid = affine_grid(moves, list(images.shape), align_corners=False)
    colours = 1 + JITTER * draws[:, 2:, None, None]
    return (grid_sample(images, grid, align_corners=False) * colours).clip(0, 1)

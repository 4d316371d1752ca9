"""A 1-D U-Net over a plan's steps, conditioned by FiLM. Tensors are (batch, steps, channels)."""

from itertools import pairwise

import torch
from torch import nn
from torch.nn.functional import pad, silu


class Convolution(nn.Linear):
    """Over neighbouring steps, as one matrix product, which a CPU trains faster than `Conv1d`."""

    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__(inputs * kernel, outputs)
        self.kernel = kernel

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        steps, padded = values.shape[1], pad(values, (0, 0, self.kernel // 2, self.kernel // 2))
        return super().forward(
            torch.cat([padded[:, i : i + steps] for i in range(self.kernel)], -1)
        )


class Block(nn.Module):
    """Two convolutions and a skip. The condition scales and shifts the channels between them."""

    def __init__(self, channels: int, condition: int, kernel: int) -> None:
        super().__init__()
        self.norm, self.film = nn.LayerNorm(channels), nn.Linear(condition, 2 * channels)
        self.first, self.second = (Convolution(channels, channels, kernel) for _ in range(2))

    def forward(self, values: torch.Tensor, condition: torch.Tensor) -> torch.Tensor:
        scale, shift = self.film(condition)[:, None].chunk(2, -1)
        return values + self.second(silu(self.first(self.norm(values)) * (1 + scale) + shift))


class UNet(nn.Module):
    """Each level has half the steps of the one above."""

    def __init__(
        self,
        shape: tuple[int, int, int],
        condition: int,
        channels: tuple[int, ...],
        blocks: int,
        kernel: int,
    ) -> None:
        """`shape` is the number of steps, and of values in and out at each."""
        super().__init__()

        def levels(sizes: tuple[int, ...]) -> nn.ModuleList:
            return nn.ModuleList(
                nn.ModuleList(Block(size, condition, kernel) for _ in range(blocks))
                for size in sizes
            )

        self.places = nn.Parameter(0.1 * torch.randn(shape[0], channels[0]))
        self.enter, self.leave = nn.Linear(shape[1], channels[0]), nn.Linear(channels[0], shape[2])
        self.down, self.up = levels(channels), levels(channels[:-1])
        self.merge = nn.ModuleList(nn.Linear(2 * a, b) for a, b in pairwise(channels))
        self.split = nn.ModuleList(nn.Linear(b, 2 * a) for a, b in pairwise(channels))
        for parameter in self.leave.parameters():
            nn.init.zeros_(parameter)

    def forward(self, values: torch.Tensor, condition: torch.Tensor) -> torch.Tensor:
        return self.leave(self._level(0, self.enter(values) + self.places, condition))

    def _level(self, depth: int, values: torch.Tensor, condition: torch.Tensor) -> torch.Tensor:
        for block in self.down[depth].children():
            values = block(values, condition)
        if depth < len(self.up):
            below = self.merge[depth](values.unflatten(1, (-1, 2)).flatten(2))
            below = self.split[depth](self._level(depth + 1, below, condition))
            values = values + below.unflatten(2, (2, -1)).flatten(1, 2)
            for block in self.up[depth].children():
                values = block(values, condition)
        return values

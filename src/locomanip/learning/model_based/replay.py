"""The real steps that the model learns from, and that imagined rollouts start from."""

from typing import NamedTuple

import torch

from locomanip.adapters.rsl_rl import RslRlVecEnv

RECENT = 100_000


class Steps(NamedTuple):
    """By time, then by world."""

    state: torch.Tensor
    action: torch.Tensor
    change: torch.Tensor
    """Of the state."""
    reward: torch.Tensor
    """Per second, as a column."""


class Replay:
    """A ring of steps, in half precision."""

    def __init__(self, env: RslRlVecEnv, capacity: int) -> None:
        size = env.env.state_space.shape[0]
        self._env, self._sizes = env, (size, env.num_actions, size, 1)
        self.rows, self.count = torch.empty(capacity, sum(self._sizes), dtype=torch.half), 0

    def __len__(self) -> int:
        return min(self.count, len(self.rows))

    def add(self, steps: Steps) -> None:
        """In place of the oldest."""
        rows = torch.cat(steps, -1).flatten(0, 1).half()
        self.rows[(self.count + torch.arange(len(rows))) % len(self.rows)] = rows
        self.count += len(rows)

    def sample(self, count: int, recent_share: float, length: int = 1) -> Steps:
        """Windows of one world's steps, as (length, count, values). Every other one is mirrored."""
        offsets = self._env.num_envs * torch.arange(1 - length, 1)[:, None]
        ends = len(self) + int(offsets[0])
        reach = torch.where(torch.rand(count) < recent_share, min(RECENT, ends), ends)
        rows = (self.count - 1 - (torch.rand(count) * reach).long() + offsets) % len(self.rows)
        steps = Steps(*self.rows[rows].float().split(self._sizes, -1))
        for group, values in zip(("critic", "action", "critic"), steps, strict=False):
            values[:, ::2] = self._env.mirrored(group, values[:, ::2])
        return steps

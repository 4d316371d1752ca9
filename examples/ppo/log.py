"""Progress in the terminal, and every scalar in TensorBoard."""

from typing import Self

import torch
from torch.utils.tensorboard import SummaryWriter

from examples.ppo.checkpoint import Progress
from examples.ppo.config import Run
from locomanip.core import SUCCESS
from locomanip.envs.by_touch.replay import CLIP_END

PRINT_SECONDS = 10.0


def per_second(logs: list[dict[str, torch.Tensor]], dt: float) -> dict[str, float]:
    """Each term's mean over these steps and all worlds."""
    stacks = {name: torch.stack([log[name] for log in logs]) for name in logs[0]}
    return {name: rows.float().mean().item() / dt for name, rows in stacks.items()}


class Log:
    """A resumed run drops from the curves what was logged after its checkpoint.

    The terminal shows the rate of failures, and the scalars named in `printed`.
    """

    def __init__(self, config: Run, progress: Progress, *printed: str) -> None:
        self._config, self._progress, self._printed = config, progress, printed
        self._writer = SummaryWriter(config.folder, purge_step=progress.steps + 1)
        self._printed_at = -PRINT_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.close()

    def write(self, scalars: dict[str, float]) -> None:
        """Record one iteration."""
        progress = self._progress
        for name, value in scalars.items():
            self._writer.add_scalar(name, value, progress.steps)
        if progress.seconds - self._printed_at < PRINT_SECONDS:
            return
        self._printed_at = progress.seconds
        rate = scalars["run/steps_per_second"]
        minutes = max(self._config.steps - progress.steps, 0) / rate / 60
        failures = sum(value for name, value in scalars.items() if name.startswith("termination/"))
        failures -= sum(scalars.get(f"termination/{name}", 0.0) for name in (SUCCESS, CLIP_END))
        print(
            f"{progress.steps / 1e6:8.2f} M steps  {rate:7,.0f}/s  {minutes:4.0f} min left  "
            f"failures {failures:.3f}/s",
            *(f"{name.partition('/')[2]} {scalars[name]:.3f}" for name in self._printed),
            sep="  ",
            flush=True,
        )

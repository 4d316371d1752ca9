"""Progress in the terminal, and every scalar in TensorBoard."""

import time
from typing import Any

import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog  # type: ignore[import-untyped]
from tensorboard.compat.proto.summary_pb2 import Summary  # type: ignore[import-untyped]
from tensorboard.summary.writer.record_writer import RecordWriter  # type: ignore[import-untyped]

from examples.ppo.checkpoint import Progress
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.core.files import naming
from locomanip.core.task import is_failure
from locomanip.learning.ppo.settings import Run

PRINT_SECONDS = 10.0


def per_second(logs: list[dict[str, torch.Tensor]], env: RslRlVecEnv) -> dict[str, float]:
    """Each term's mean over these steps and all worlds, and the sum of those that are failures."""
    loop = env.env.loop
    stacks = {name: torch.stack([log[name] for log in logs]) for name in logs[0]}
    rates = {name: rows.float().mean().item() / loop.state.period for name, rows in stacks.items()}
    failures = [name for name, term in loop.task.terminations.items() if is_failure(name, term)]
    total = sum(rates[f"termination/{name}"] for name in (*failures, "diverged"))
    return rates | {"run/failures": total}


class Log:
    """A resumed run drops from the curves what was logged after its checkpoint.

    The terminal shows the rate of failures, and the scalars named in `printed`. The events are
    written here and now: `SummaryWriter`'s thread dies with a traceback on a full disk.
    """

    def __init__(self, config: Run, progress: Progress, *printed: str) -> None:
        self._config, self._progress, self._printed = config, progress, printed
        self._path = config.folder / f"events.out.tfevents.{time.time_ns()}"
        self._printed_at = -PRINT_SECONDS
        self._append(file_version="brain.Event:2")
        start = SessionLog(status=SessionLog.START)
        self._append(step=progress.steps + 1, session_log=start)

    def write(self, scalars: dict[str, float]) -> None:
        """Record one iteration."""
        progress = self._progress
        values = [Summary.Value(tag=name, simple_value=value) for name, value in scalars.items()]
        self._append(step=progress.steps, summary=Summary(value=values))
        if progress.seconds - self._printed_at < PRINT_SECONDS:
            return
        self._printed_at = progress.seconds
        rate = scalars["run/steps_per_second"]
        minutes = max(self._config.steps - progress.steps, 0) / rate / 60
        print(
            f"{progress.steps / 1e6:8.2f} M steps  {rate:7,.0f}/s  {minutes:4.0f} min left  "
            f"failures {scalars['run/failures']:.3f}/s",
            *(f"{name.partition('/')[2]} {scalars[name]:.3f}" for name in self._printed),
            sep="  ",
            flush=True,
        )

    def _append(self, **fields: Any) -> None:
        with naming(self._path), self._path.open("ab") as file:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())

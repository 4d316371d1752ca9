"""Progress in the terminal, every scalar in TensorBoard, and the main ones in `curve.csv`."""

import csv
import io
import math
import time
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog  # type: ignore[import-untyped]
from tensorboard.compat.proto.summary_pb2 import Summary  # type: ignore[import-untyped]
from tensorboard.summary.writer.record_writer import RecordWriter  # type: ignore[import-untyped]

from locomanip.core.files import naming, replacing
from locomanip.learning.checkpoint import Checkpoint

PRINT_SECONDS = 10.0
CURVE_VERSION = 1


class Log:
    """A resumed run drops from the curves what was logged after its checkpoint.

    The events are written here and now: `SummaryWriter`'s thread dies with a traceback on a full
    disk.
    """

    def __init__(self, folder: Path, run: Checkpoint) -> None:
        self._run, self._path = run, folder / f"events.out.tfevents.{time.time_ns()}"
        self._printed_at = -PRINT_SECONDS
        self._append(file_version="brain.Event:2")
        self._append(step=run.steps + 1, session_log=SessionLog(status=SessionLog.START))

    def write(self, scalars: dict[str, float], shown: tuple[str, ...]) -> None:
        """Record one iteration. NaN stands for no value."""
        run, known = self._run, {tag: own for tag, own in scalars.items() if not math.isnan(own)}
        values = [Summary.Value(tag=tag, simple_value=value) for tag, value in known.items()]
        self._append(step=run.steps, summary=Summary(value=values))
        main = {tag.partition("/")[2]: known[tag] for tag in shown if tag in known}
        place = {"stage": len(run.starts), "steps": run.steps, "seconds": run.seconds}
        run.curve.append(place | main)
        if run.seconds - self._printed_at >= PRINT_SECONDS:
            self._printed_at = run.seconds
            self._print(scalars["run/steps_per_second"], main)

    def _print(self, rate: float, main: dict[str, float]) -> None:
        run = self._run
        stage = f"stage {len(run.starts)} of {len(run.recipe)}  " * (len(run.recipe) > 1)
        minutes = max(run.budget - run.steps, 0) / rate / 60
        print(
            f"{stage}{run.steps:>{len(f'{run.budget:,}')},} of {run.budget:,} steps",
            f"{rate:6,.0f}/s  {minutes:3.0f} min left",
            *(f"{name} {value:.4g}" for name, value in main.items()),
            sep="  ",
            flush=True,
        )

    def _append(self, **fields: Any) -> None:
        with naming(self._path), self._path.open("ab") as file:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())


def write_curve(path: Path, rows: list[dict[str, float]]) -> None:
    """A row for each iteration, with the columns of all the stages."""
    columns = dict.fromkeys(("version", "stage", "steps", "seconds", *(n for r in rows for n in r)))
    writer = csv.DictWriter(text := io.StringIO(), columns)
    writer.writeheader()
    for row in rows:
        cells = {name: own if isinstance(own, int) else f"{own:.6g}" for name, own in row.items()}
        writer.writerow({"version": CURVE_VERSION, **cells})
    with replacing(path) as file:
        file.write(text.getvalue().encode())

"""The subcommands."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import tyro

from locomanip.cli.bench import bench
from locomanip.cli.check import check
from locomanip.cli.errors import reporting_errors
from locomanip.cli.export import export
from locomanip.cli.play import play
from locomanip.cli.record import record
from locomanip.cli.score import score
from locomanip.cli.tasks import info, list_tasks
from locomanip.cli.train import train

COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_tasks,
    "info": info,
    "train": train,
    "play": play,
    "eval": score,
    "record": record,
    "check": check,
    "bench": bench,
    "export": export,
}


def main(args: Sequence[str] | None = None) -> None:
    """Run one subcommand."""
    sys.path.append(str(Path.cwd()))  # As `python -m` would, find tasks and policies there.
    with reporting_errors("locomanip"):
        tyro.extras.subcommand_cli_from_dict(
            COMMANDS,
            prog="locomanip",
            description="Contact-rich legged robot tasks for Gymnasium.",
            args=args,
            config=(tyro.conf.FlagCreatePairsOff,),
        )

"""The `locomanip` command."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import tyro

from locomanip.cli.bench import bench
from locomanip.cli.export import export
from locomanip.cli.play import play
from locomanip.cli.record import record
from locomanip.cli.score import score
from locomanip.cli.tasks import info, list_tasks

COMMANDS: dict[str, Callable[..., None]] = {
    "list": list_tasks,
    "info": info,
    "play": play,
    "eval": score,
    "record": record,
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


@contextmanager
def reporting_errors(program: str) -> Iterator[None]:
    """End on bad input with one message and exit status 1. `python -X dev` keeps the traceback."""
    try:
        yield
    except (ValueError, OSError, ImportError, RuntimeError) as error:
        if sys.flags.dev_mode:
            raise
        sys.exit(f"{program}: {error}")

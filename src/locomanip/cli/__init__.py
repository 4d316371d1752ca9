"""The `locomanip` command."""

import sys
from collections.abc import Sequence

import tyro

from locomanip.cli.bench import bench
from locomanip.cli.play import play
from locomanip.cli.score import score
from locomanip.cli.tasks import export, info, list_tasks

COMMANDS = {
    "list": list_tasks,
    "info": info,
    "play": play,
    "eval": score,
    "bench": bench,
    "export": export,
}


def main(args: Sequence[str] | None = None) -> None:
    """Run one subcommand. Bad input ends in one line on stderr and exit status 1."""
    try:
        tyro.extras.subcommand_cli_from_dict(
            COMMANDS,
            prog="locomanip",
            description="Contact-rich legged robot tasks for Gymnasium.",
            args=args,
            config=(tyro.conf.FlagCreatePairsOff,),
        )
    except (ValueError, OSError, ImportError, RuntimeError) as error:
        sys.exit(f"locomanip: {error}")

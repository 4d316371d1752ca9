"""The paper's table: `python -m examples.diffusion.table`.

It records, trains and scores whatever is not yet in `--out`, so it can be stopped and run again.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args

import minari
import tyro

from benchmarks.scores import kept_report
from locomanip.cli.errors import reporting_errors
from locomanip.core.files import sole_writer
from locomanip.core.tables import markdown_table
from locomanip.demonstrations import record
from locomanip.learning.diffusion.learner import train
from locomanip.learning.diffusion.settings import RECIPES, Variant
from locomanip.tasks.touch.expert.scripts import SCRIPTS
from locomanip.tasks.touch.protocols import PAPER

VARIANTS = get_args(Variant)
LONG = {"Go2ReorientInsert-v0": (2, 4), "Go2ReorientInsert-v1": (2, 4), "Go2Valve-v0": (1, 2)}
"""These take so many times the demonstrations, and so many times the steps."""


def main(
    *,
    tasks: tuple[str, ...] = tuple(SCRIPTS),
    recipe: Literal["cpu", "paper"] = "cpu",
    demonstrations: int = 200,
    steps: int | None = None,
    episodes: int = 100,
    seed: int = 0,
    threads: int | None = None,
    out: Path = Path("runs/table"),
) -> None:
    """Print the success of P1 to P4 on each task, with 95% intervals, beside the paper's.

    Args:
        tasks: The ids.
        recipe: How planners are trained.
        demonstrations: For each task. The whole task takes twice as many.
        steps: Gradient steps, in place of the recipe's. The two long tasks take more.
        episodes: To score each planner on.
        seed: Chooses those episodes.
        threads: CPU threads; all cores by default.
        out: The folder for the planners and their scores.
    """
    if unknown := set(tasks) - set(SCRIPTS):
        raise ValueError(f"--tasks takes {', '.join(SCRIPTS)}, not {', '.join(sorted(unknown))}.")
    base, reports = RECIPES[recipe][1], {}
    with sole_writer(out):
        for env_id in tasks:
            more, longer = LONG.get(env_id, (1, 1))
            dataset = f"locomanip/{env_id}/scripted-{more * demonstrations}-v0"
            if not minari.storage.get_dataset_path(dataset).exists():
                record(env_id, dataset, episodes=more * demonstrations, num_threads=threads)
            budget = longer * (steps or base.steps)
            config = replace(base, dataset=dataset, steps=budget, threads=threads)
            files = {
                own: train(replace(config, variant=own, out=out / env_id / own))
                for own in ("P1", "P2", "P4")
            }
            files["P3"] = files["P4"]  # They differ only in the controller.
            reports[env_id] = [
                score(env_id, own, files[own], episodes, seed, threads) for own in VARIANTS
            ]
    print(table(reports))


def score(
    env_id: str, variant: str, path: Path, episodes: int, seed: int, threads: int | None
) -> Any:
    """The report of a planner under its variant's controller."""
    controller = "tactile" if variant == "P4" else "position"
    return kept_report(
        env_id, path, variant, episodes, seed, controller=controller, num_threads=threads
    )


def table(reports: dict[str, list[Any]]) -> str:
    """From each task's four reports."""
    rows = []
    for env_id, four in reports.items():
        cells = (
            "{:.2f} ({:.2f} to {:.2f})".format(r["metrics"]["success"], *r["intervals"]["success"])
            for r in four
        )
        paper = ", ".join(f"{share:.2f}" for share in PAPER.get(env_id, ())) or None
        rows.append(
            {"task": env_id, **dict(zip(VARIANTS, cells, strict=True)), "paper, on hardware": paper}
        )
    return markdown_table(rows)


if __name__ == "__main__":
    with reporting_errors("table"):
        tyro.cli(main)

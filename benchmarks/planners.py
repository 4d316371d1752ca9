"""The paper's table of planners: `python -m benchmarks.planners`.

It records, trains and scores whatever is not yet in `--out`, so it can be stopped and run again.
"""

from pathlib import Path
from typing import Any, Literal, get_args

import gymnasium as gym
import tyro

import locomanip
from benchmarks.scores import kept_report
from locomanip.cli.errors import reporting_errors
from locomanip.core.files import sole_writer
from locomanip.core.registry import entry_of
from locomanip.core.tables import markdown_table
from locomanip.demonstrations import record
from locomanip.learning import recipes_of
from locomanip.learning.diffusion.settings import Variant
from locomanip.tasks.touch.protocols import PAPER

VARIANTS = get_args(Variant)
TASKS = tuple(env_id for env_id in locomanip.env_ids() if entry_of(env_id).expert)


def main(
    *,
    tasks: tuple[str, ...] = TASKS,
    recipe: Literal["quick", "paper"] = "quick",
    demonstrations: int | None = None,
    steps: int | None = None,
    episodes: int = 100,
    seed: int = 0,
    device: str = "cpu",
    threads: int | None = None,
    out: Path = Path("runs/table"),
) -> None:
    """Print the success of P1 to P4 on each task, with 95% intervals, beside the paper's.

    Args:
        tasks: The ids.
        recipe: How planners are trained.
        demonstrations: For each task, in place of its recipe's.
        steps: Gradient steps, likewise.
        episodes: To score each planner on.
        seed: Chooses those episodes.
        device: To train on.
        threads: CPU threads; all cores by default.
        out: The folder for the planners and their scores.
    """
    if unknown := set(tasks) - set(TASKS):
        raise ValueError(f"--tasks takes {', '.join(TASKS)}, not {', '.join(sorted(unknown))}.")
    reports = {}
    with sole_writer(out):
        for env_id in tasks:
            count = demonstrations or recipes_of(env_id)[recipe][0].learner.flat()["demonstrations"]
            if not (dataset := out / env_id / f"{count}-demonstrations").exists():
                record(env_id, episodes=count, num_threads=threads, folder=dataset)
            files = {
                own: locomanip.train(
                    env_id,
                    recipe,
                    steps=steps,
                    out=out / env_id / own,
                    device=device,
                    threads=threads,
                    settings={"dataset": dataset, "variant": own},
                    episodes=0,
                ).policy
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
        paper = ", ".join(f"{share:.2f}" for share in PAPER.get(gym.spec(env_id).name, ())) or None
        rows.append(
            {"task": env_id, **dict(zip(VARIANTS, cells, strict=True)), "paper, on hardware": paper}
        )
    return markdown_table(rows)


if __name__ == "__main__":
    with reporting_errors("table"):
        tyro.cli(main)

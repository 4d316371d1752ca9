"""The table of "Stay Seated", 8 conditions by 4 seeds: `python -m benchmarks.conditions`.

It trains and scores whatever is not yet in `--out`, so it can be stopped and run again.
"""

from itertools import product
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tyro

import locomanip
from benchmarks.scores import kept_report
from locomanip.cli.errors import reporting_errors
from locomanip.core.checks import check_count
from locomanip.core.files import sole_writer
from locomanip.core.tables import markdown_table
from locomanip.evaluation.scoring import MAX_EPISODES
from locomanip.learning import Recipe, recipes_of
from locomanip.tasks.g1.protocols import PAPER

SEATED = "G1Seated-v0"
CONDITIONS = {
    "baseline": (0.1650, 0.1441, 0.1506, 0.9945, 0.0153),
    "SY": (0.1523, 0.1284, 0.1444, 0.9968, 0.0157),
    "FS": (0.1964, 0.1879, 0.1411, 0.9953, 0.0151),
    "CC": (0.1524, 0.1341, 0.1498, 0.9973, 0.0152),
    "SY+FS": (0.1542, 0.1382, 0.1457, 0.9968, 0.0159),
    "SY+CC": tuple(PAPER.values()),
    "FS+CC": (0.1562, 0.1335, 0.1501, 0.9978, 0.0156),
    "SY+FS+CC": (0.1522, 0.1292, 0.1442, 0.9975, 0.0156),
}
"""The paper's figures, in the order of `PAPER`."""
TRAVELS_BELOW = {"rmse_vx": 0.40, "rmse_vy": 0.33}
"""About three quarters of the errors of a robot that sits still, in m/s."""


def main(
    *,
    recipe: Literal["paper", "quick"] = "paper",
    steps: int | None = None,
    worlds: int | None = None,
    device: str = "cpu",
    seeds: int = 4,
    episodes: int = 1000,
    threads: int | None = None,
    out: Path = Path("runs/conditions"),
) -> None:
    """Print each condition's mean and standard deviation over the seeds, beside the paper's.

    Args:
        recipe: How each run is trained.
        steps: For each run, in place of the recipe's.
        worlds: Likewise.
        device: To train on. Scores are always taken on the CPU.
        seeds: Runs of each condition.
        episodes: To score each run on.
        threads: CPU threads; all cores by default.
        out: The folder for the runs and their scores.
    """
    check_count("episodes", episodes, MAX_EPISODES)
    if seeds < 1:
        raise ValueError(f"--seeds must be 1 or more, not {seeds}.")
    base, settings = recipes_of(SEATED)[recipe], {"worlds": worlds} if worlds else {}
    scores: dict[str, list[dict[str, float]]] = {name: [] for name in CONDITIONS}
    with sole_writer(out):
        for seed, (name, runs) in product(range(seeds), scores.items()):
            run = locomanip.train(
                SEATED,
                configured(base, name),
                seed=seed,
                steps=steps,
                out=out / name / str(seed),
                device=device,
                threads=threads,
                settings=settings,
                episodes=0,
            )
            report = kept_report(SEATED, run.policy, "random", episodes, 0, num_threads=threads)
            runs.append(report["metrics"])
    print(table(scores))


def configured(base: Recipe, condition: str) -> Recipe:
    """A recipe of SY+CC, with the switches that the condition names on and the others off."""
    on = condition.split("+")
    changes = {"rewards": {"foot_slip": ...}} if "FS" in on else {}
    off: dict[str, Any] = {} if "SY" in on else {"symmetry": "none"}
    off |= {} if "CC" in on else {"curriculum_share": 0.0}
    return tuple(stage.but(changes, **off) for stage in base)


def table(scores: dict[str, list[dict[str, float]]]) -> str:
    """A condition none of whose runs travels is left blank: sitting still scores well in part."""
    rows = []
    for name, runs in scores.items():
        travelling = sum(all(run[k] < limit for k, limit in TRAVELS_BELOW.items()) for run in runs)
        cells = {
            metric: _spread([run[metric] for run in runs]) if travelling else None
            for metric in PAPER
        }
        paper = ", ".join(f"{value:.4f}" for value in CONDITIONS[name])
        rows.append(
            {"condition": name, "travel": f"{travelling} of {len(runs)}", **cells, "paper": paper}
        )
    return markdown_table(rows)


def _spread(values: list[float]) -> str:
    deviation = f" ± {np.std(values, ddof=1):.4f}" if len(values) > 1 else ""
    return f"{np.mean(values):.4f}{deviation}"


if __name__ == "__main__":
    with reporting_errors("table"):
        tyro.cli(main)

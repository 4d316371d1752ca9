"""The table of "Stay Seated", 8 conditions by 4 seeds: `python -m examples.ppo.table`.

It trains and scores whatever is not yet in `--out`, so it can be stopped and run again.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tyro
from examples.ppo.recipes import RECIPES

from benchmarks.scores import kept_report
from locomanip.cli.errors import reporting_errors
from locomanip.core.checks import check_count
from locomanip.core.files import sole_writer
from locomanip.core.tables import markdown_table
from locomanip.evaluation.scoring import MAX_EPISODES
from locomanip.learning.ppo.learner import train
from locomanip.learning.ppo.settings import Config
from locomanip.tasks.g1.protocols import PAPER

SWITCHES = {"SY": "symmetry", "FS": "foot_slip", "CC": "curriculum"}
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
    recipe: Literal["paper", "cpu"] = "paper",
    steps: int | None = None,
    worlds: int | None = None,
    device: str | None = None,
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
        device: Likewise. Scores are always taken on the CPU.
        seeds: Runs of each condition.
        episodes: To score each run on.
        threads: CPU threads; all cores by default.
        out: The folder for the runs and their scores.
    """
    check_count("episodes", episodes, MAX_EPISODES)
    if seeds < 1:
        raise ValueError(f"--seeds must be 1 or more, not {seeds}.")
    given: Any = {"steps": steps, "worlds": worlds, "device": device, "threads": threads}
    base = replace(RECIPES[recipe][1], **{k: v for k, v in given.items() if v is not None})
    scores: dict[str, list[dict[str, float]]] = {name: [] for name in CONDITIONS}
    with sole_writer(out):
        for seed, (name, runs) in product(range(seeds), scores.items()):
            config = replace(configured(base, name), seed=seed, out=out / name / str(seed))
            train(config)
            report = kept_report(
                config.env_id, config.policy_path, "random", episodes, 0, num_threads=threads
            )
            runs.append(report["metrics"])
    print(table(scores))


def configured(base: Config, condition: str) -> Config:
    """With the switches that the condition names on, and the others off."""
    switches: Any = {field: name in condition.split("+") for name, field in SWITCHES.items()}
    return replace(base, **switches)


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

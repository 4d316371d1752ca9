"""The fixed-command grid: a heat map of tracking error over (vx, vy)."""

from itertools import product
from typing import Any

import numpy as np

from locomanip.core.tables import markdown_table
from locomanip.evaluation.report import Estimate, Report
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.tracking import fixed_commands, squared_error

SPEEDS = np.linspace(1.0, -1.0, 9)
"""Falling, so that the map has forward at the top and left on the left."""
TRACKED_WITHIN = 0.2
"""A trial tracks its command if it survives with a planar RMSE below this, in m/s."""


def command_grid(trial: Trial, episodes: int = 4 * len(SPEEDS) ** 2) -> dict[str, Any]:
    """Each command of a 9 by 9 grid, with no yaw rate."""
    commands = np.array(list(product(SPEEDS, SPEEDS)))
    means = fixed_commands(trial, commands, episodes, {"error": squared_error})
    error, survived = np.sqrt(means["error"][..., :2].sum(-1)), means["survived"][..., 0]
    columns = np.column_stack((commands, error.mean(0), survived.mean(0)))
    rows = [
        dict(zip(("vx", "vy", "rmse", "survival"), row, strict=True)) for row in columns.tolist()
    ]
    table = [
        {"vx \\ vy": f"{vx:+.2f}"} | {f"{vy:+.2f}": e for vy, e in zip(SPEEDS, row, strict=True)}
        for vx, row in zip(SPEEDS, _heat(rows).tolist(), strict=True)
    ]
    return {
        "episodes": error.size,
        "estimates": {
            "rmse_planar": Estimate.of_mean(error.ravel()),
            "tracked": Estimate.of_share((survived & (error < TRACKED_WITHIN)).ravel()),
            "survival": Estimate.of_share(survived.ravel()),
        },
        "rows": rows,
        "details": f"Planar RMSE in m/s, by command:\n\n{markdown_table(table, digits=2)}",
        "draw": _draw,
    }


def _heat(rows: Any) -> np.ndarray:
    return np.array([row["rmse"] for row in rows]).reshape(len(SPEEDS), -1)


def _draw(report: Report, figure: Any) -> None:
    axes = figure.subplots()
    mesh = axes.pcolormesh(SPEEDS, SPEEDS, _heat(report.rows), vmin=0, vmax=1, cmap="magma_r")
    for row in report.rows:
        colour = "black" if row["rmse"] < 0.45 else "white"
        text = f"{row['rmse']:.2f}"
        axes.text(row["vy"], row["vx"], text, ha="center", va="center", size=7, color=colour)
    axes.invert_xaxis()
    axes.set(xticks=SPEEDS[::2], yticks=SPEEDS[::2])
    axes.set(xlabel="commanded vy, m/s (left is +)", ylabel="commanded vx, m/s", aspect="equal")
    axes.set_title(f"{report.env_id}: {report.metrics['tracked']:.0%} of commands tracked")
    figure.colorbar(mesh, label="planar RMSE, m/s")

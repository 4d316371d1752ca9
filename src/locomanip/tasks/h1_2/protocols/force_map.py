"""The paired trials by the direction and the size of the net force on both hands."""

from itertools import product
from typing import Any

import numpy as np

from locomanip.evaluation.report import Report

HEADINGS = np.arange(0, 360, 45)
"""Of the horizontal force, in degrees: 0 pulls forward, and 90 to the left."""
SIZES = np.array([0, 5, 10, 20, 40])
VERTICALS = np.array([-60, -30, -15, 0, 15, 30, 60])
"""The edges of the bins, in N."""


def rows(forces: np.ndarray, success: np.ndarray, deviation: np.ndarray) -> list[dict[str, Any]]:
    """One row per bin of size and heading, then per bin of size and vertical force."""
    x, y, z = forces.sum(1).T
    size = np.digitize(np.hypot(x, y), SIZES[1:-1])
    sector = np.round(np.arctan2(y, x) / (2 * np.pi) * len(HEADINGS)) % len(HEADINGS)
    binnings = {
        "heading": (sector, HEADINGS),
        "vertical_from": (np.digitize(z, VERTICALS[1:-1]), VERTICALS[:-1]),
    }
    table = []
    for key, (bins, labels) in binnings.items():
        for i, j in product(range(len(SIZES) - 1), range(len(labels))):
            inside = (size == i) & (bins == j)
            means = {
                name: float(values[inside].mean()) if inside.any() else np.nan
                for name, values in (("success_150", success), ("hand_deviation_mm", deviation))
            }
            place = {"horizontal_from": int(SIZES[i]), key: int(labels[j])}
            table.append(place | {"trials": int(inside.sum())} | means)
    return table


def draw(report: Report, figure: Any) -> None:
    """Success and hand deviation, seen from above and by the vertical force."""
    figure.set_size_inches(9, 7.5)
    sectors = np.radians(np.append(HEADINGS, 360) - HEADINGS[1] / 2)
    scales = {
        "success_150": {"cmap": "RdYlGn", "vmin": 0, "vmax": 1},
        "hand_deviation_mm": {"cmap": "magma_r", "vmin": 0},
    }
    for place, (metric, scale) in zip((1, 3), scales.items(), strict=True):
        by_heading, by_vertical = (
            np.reshape([row[metric] for row in report.rows if key in row], (len(SIZES) - 1, -1))
            for key in ("heading", "vertical_from")
        )
        scale = {"vmax": np.nanmax([*by_heading.flat, *by_vertical.flat])} | scale
        above = figure.add_subplot(2, 2, place, projection="polar", theta_offset=np.pi / 2)
        above.pcolormesh(sectors, SIZES, by_heading, **scale)
        above.set_thetagrids((0, 90, 180, 270), ("forward", "left", "back", "right"))
        above.set_rgrids(SIZES[2:], [f"{size} N" for size in SIZES[2:]])
        side = figure.add_subplot(2, 2, place + 1)
        mesh = side.pcolormesh(SIZES, VERTICALS, by_vertical.T, **scale)
        side.set(xlabel="net horizontal force, N", ylabel="net vertical force, N")
        figure.colorbar(mesh, label=metric)
    figure.suptitle(f"{report.env_id}: {report.metrics['success_150']:.1%} of trials within 150 mm")

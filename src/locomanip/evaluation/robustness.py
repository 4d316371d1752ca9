"""Another protocol, run again and again with one condition changed at a time."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from locomanip.core import Task
from locomanip.core.registry import task_of
from locomanip.core.tables import markdown_table
from locomanip.evaluation.conditions import CONDITIONS
from locomanip.evaluation.protocol import Protocol
from locomanip.evaluation.report import Report
from locomanip.evaluation.rollouts import Trial

NOMINAL = "nominal"
SHOWN_METRICS = 5


def sweeping(base: Protocol) -> Protocol:
    """The protocol `robustness` of an id whose default protocol is `base`."""
    return base._replace(run=partial(robustness, base), paper={}, plotted=True)


def levels(task: Task) -> dict[str, tuple[float, ...]]:
    """The payloads are a tenth and a fifth of the robot's mass."""
    model = task.scene().compile()
    mass, step = float(model.body(task.root).subtreemass[0]), model.opt.timestep
    return {
        "delay": (0.01, 0.02, 0.04),
        "kp": (0.6, 0.8, 1.25),
        "kd": (0.5, 2.0),
        "strength": (0.6, 0.8),
        "payload": (float(f"{mass / 10:.2g}"), float(f"{mass / 5:.2g}")),
        "friction": (0.5, 0.75),
        "noise": (1.0, 2.0, 4.0),
        "pushes": (0.5, 1.0),
        "timestep": (step / 2, *[step * 2] * (task.substeps % 2 == 0)),
    }


def robustness(base: Protocol, trial: Trial, episodes: int = 50) -> dict[str, Any]:
    """Each point has the same worlds. Its estimate is the base's `score`, and its row has all."""
    swept = [
        (name, own) for name, values in levels(task_of(trial.env_id)).items() for own in values
    ]
    estimates, rows = {}, []
    for name, value in [(NOMINAL, None), *swept]:
        changed = {} if value is None else {name: value}
        fields = base.run(replace(trial, conditions={**trial.conditions, **changed}), episodes)
        score = base.score or next(iter(fields["estimates"]))
        estimates[name if value is None else f"{name}={value:g}"] = fields["estimates"][score]
        metrics = {metric: own.value for metric, own in fields["estimates"].items()}
        rows.append({"condition": name, "value": value} | metrics)
    shown = [*dict.fromkeys((score, *list(rows[0])[2:]))][:SHOWN_METRICS]
    table = [
        {"condition": label} | {metric: row.get(metric) for metric in shown}
        for label, row in zip(estimates, rows, strict=True)
    ]
    return {
        "episodes": fields["episodes"],
        "estimates": estimates,
        "rows": rows,
        "details": f"Each of those is `{score}`. With the next metrics:\n\n{markdown_table(table)}",
        "draw": partial(_draw, score),
    }


def _draw(score: str, report: Report, figure: Any) -> None:
    figure.set_size_inches(8, 6.5)
    pairs = zip(report.rows, report.estimates.values(), strict=True)
    nominal, *points = ((row["condition"], row["value"], *own) for row, own in pairs)
    grid = figure.subplots(3, 3, sharey=True)
    for axes, (name, own) in zip(grid.flat, groupby(points, itemgetter(0)), strict=True):
        values, means, lows, highs = np.array([point[1:] for point in own]).T
        axes.axhline(nominal[2], color="grey", ls="--", lw=1)
        axes.vlines(values, lows, highs)
        axes.plot(values, means, "o-")
        axes.set(xlabel=f"{name}, {CONDITIONS[name].unit}", xticks=values)
        axes.margins(x=0.15)
    figure.supylabel(f"{score}, with its 95% interval")
    figure.suptitle(f"{report.env_id}: one condition at a time. The dashed line is nominal.")

"""Where a standing Go2 gets a level gripper to, against what its arm reaches with no lean."""

import math
from typing import Any

import numpy as np

from locomanip.commands import GRIPPER, VELOCITY
from locomanip.evaluation.report import Estimate, Report
from locomanip.evaluation.rollouts import Trial
from locomanip.tasks.go2 import workspace as go2_workspace
from locomanip.tasks.go2.protocols.tracking import REACHING, gripper_errors, lasting

AHEAD, HEIGHTS = (0.375, 0.835), (0.08, 0.77)
"""The grid's ends, in m from the trunk's centre and over the floor."""
WITHIN = 0.012, 5.0
"""A goal is reached if the gripper stays this close on average, in m and in degrees."""


def workspace(trial: Trial, episodes: int = 24**2) -> dict[str, Any]:
    """A square grid of `episodes` goals or more, straight ahead of the nominal robot."""
    side = max(math.ceil(episodes**0.5), 2)
    poses = _level_poses(side).reshape(-1, 6)
    means = trial.run(
        len(poses),
        {"errors": gripper_errors},
        commands={VELOCITY: np.zeros((len(poses), 3)), GRIPPER: poses},
        settle=REACHING,
        randomize=False,
        **lasting(trial, REACHING + 1.0),
    )
    reached = means["survived"] & (means["errors"] < WITHIN).all(-1)
    upright = go2_workspace.margin(np, poses, np.array(0.0)) >= 0
    estimates = {}
    for suffix, inside in ("", reached), ("_upright", upright):
        lowest = float(poses[inside, 2].min()) if inside.any() else np.nan
        estimates[f"reached{suffix}"] = Estimate(float(inside.mean()), np.nan, np.nan)
        estimates[f"lowest{suffix}"] = Estimate(lowest, np.nan, np.nan)
    rows = [
        {"x": x, "z": z, "error": error, "reached": hit}
        for (x, _, z, *_), (error, _), hit in zip(
            poses.round(4).tolist(),
            means["errors"].round(4).tolist(),
            reached.tolist(),
            strict=True,
        )
    ]
    return {"episodes": len(poses), "estimates": estimates, "rows": rows, "draw": _draw}


def _level_poses(side: int) -> np.ndarray:
    poses = np.zeros((side, side, 6))
    poses[..., 0], poses[..., 2] = np.meshgrid(*(np.linspace(*e, side) for e in (AHEAD, HEIGHTS)))
    return poses


def _draw(report: Report, figure: Any) -> None:
    axes, side = figure.subplots(), math.isqrt(len(report.rows))
    x, z, error, reached = (
        np.reshape([row[name] for row in report.rows], (side, side))
        for name in ("x", "z", "error", "reached")
    )
    mesh = axes.pcolormesh(x, z, 1000 * error, vmin=0, vmax=100, cmap="Greys")
    axes.plot(x[reached], z[reached], "o", ms=3, color="tab:green", label="reached by the policy")
    fine = _level_poses(200)
    for leans, colour, label in (
        ((0.0,), "tab:blue", "the arm's reach, upright"),
        (np.linspace(0.0, 1.0, 11), "tab:orange", "and leaning up to 0.3 rad"),
    ):
        margins = go2_workspace.margin(np, fine[..., None, :], np.array(leans)).max(-1)
        axes.contour(fine[..., 0], fine[..., 2], margins, [0.0], colors=colour)
        axes.plot([], [], color=colour, label=label)
    axes.set(xlabel="ahead of the trunk's centre, m", ylabel="over the floor, m")
    axes.set_title(f"{report.env_id}: a level gripper's workspace")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.colorbar(mesh, label="the gripper's error, mm", extend="max")

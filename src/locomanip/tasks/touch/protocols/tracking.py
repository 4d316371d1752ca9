"""Stage 2's protocol: how closely the gripper's pose and touch follow those of demonstrations."""

from functools import partial
from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import TOUCH, walking
from locomanip.commands.gripper import goal_point
from locomanip.commands.plan import TOUCH_SLOTS
from locomanip.core import Array, State, Term
from locomanip.core.tables import markdown_table
from locomanip.evaluation.report import Estimate, Report
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.tracking import squared_error, velocity_rmse
from locomanip.maths import length
from locomanip.observations import TouchError
from locomanip.robots import go2_d1
from locomanip.tasks.go2.arm_track import LEFT_PAD
from locomanip.tasks.go2.protocols.tracking import conditional, counted, gripper_errors
from locomanip.tasks.touch.clips import replay

PLOTTED_EPISODES, PLOTTED_SCENE = 12, 2


def _standing(state: State) -> Array:
    return ~walking(state)


def _gripping(state: State) -> Array:
    return state.commands[TOUCH][:, 0] > 0


def _touch_errors(state: State) -> Array:
    errors = TouchError(LEFT_PAD)(state)
    return state.xp.hstack((length(errors)[:, None], abs(errors)))


def touch_tracking(trial: Trial, episodes: int = 200) -> dict[str, Any]:
    """Each error is a mean over the steps that it applies to, and then over the episodes."""
    means = trial.run(
        episodes,
        {
            "velocity": counted(squared_error, walking),
            "gripper": counted(gripper_errors, _standing),
            "touch": counted(_touch_errors, _gripping),
            "scene": replay.station_number,
        },
    )
    gripper, touch = conditional(means["gripper"]), conditional(means["touch"])
    names = (
        "gripper_error",
        "gripper_angle_deg",
        "touch_error",
        *(f"touch_{n}" for n in TOUCH_SLOTS.names),
    )
    estimates = dict(zip(names, map(Estimate.of_mean, (*gripper.T, *touch.T)), strict=True))
    estimates |= velocity_rmse(conditional(means["velocity"]))
    estimates["survival"] = Estimate.of_share(means["survived"])
    rows = [
        {
            "scene": env_id,
            "episodes": int(own.sum()),
            **{
                f"{n}_error": float(conditional(means[n][own])[:, 0].mean())
                for n in ("gripper", "touch")
            },
        }
        for number, env_id in enumerate(replay.STATIONS)
        if (own := means["scene"][:, 0].round() == number).any()
    ]
    return {
        "episodes": episodes,
        "estimates": estimates,
        "rows": rows,
        "details": markdown_table(rows, digits=4),
        "draw": partial(_draw, trial),
    }


def _draw(trial: Trial, report: Report, figure: Any) -> None:
    """The paper's plot, for the first episode of the whole task, or else the longest one."""
    measures: dict[str, Term] = {
        "position": lambda s: s.xp.hstack((goal_point(s), sensors.position(s, go2_d1.GRIPPER))),
        "touch": lambda s: s.xp.hstack((s.commands[TOUCH], LEFT_PAD.descriptor(s))),
        "seconds": lambda s: s.steps * s.dt,
        "scene": replay.station_number,
    }
    tracks = trial.record(PLOTTED_EPISODES, measures)
    chosen = np.argmax(np.where(tracks["scene"] == PLOTTED_SCENE, np.inf, tracks["seconds"])[:, -1])
    curves = np.concatenate(
        [tracks[n][chosen].reshape(len(tracks[n][0]), 2, -1) for n in ("position", "touch")], -1
    )
    labels = (*(f"{axis} (m)" for axis in "xyz"), *TOUCH_SLOTS.names)
    figure.set_size_inches(7, 7)
    for i, axes in enumerate(figure.subplots(len(labels), sharex=True)):
        axes.plot(tracks["seconds"][chosen], curves[:, 1, i], lw=1, label="tracked")
        axes.plot(tracks["seconds"][chosen], curves[:, 0, i], "k--", lw=0.8, label="commanded")
        axes.set_ylabel(labels[i])
    axes.set_xlabel("time (s)")
    scene = list(replay.STATIONS)[int(tracks["scene"][chosen, 0, 0])]
    figure.axes[0].set_title(f"The gripper's position and touch in a clip of {scene}")
    figure.axes[0].legend(ncols=2)
    figure.align_ylabels()

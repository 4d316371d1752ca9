"""FAME's two experiments on the robot, RE1 and RE2, in simulation."""

from functools import partial
from typing import Any

import numpy as np

from locomanip.core import Array, State
from locomanip.evaluation.report import Estimate, Report
from locomanip.evaluation.rollouts import Trial
from locomanip.robots import humanoid
from locomanip.sensors.joints import joint_index, joint_torque
from locomanip.tasks.h1_2.force_stand import HARDWARE_LOADS
from locomanip.tasks.h1_2.protocols.conditions import CONDITIONS
from locomanip.tasks.h1_2.standing import SUBSTEPS, TIMESTEP

PARTS = "hip_pitch", "ankle_pitch", "elbow"
JOINTS = tuple(joint for part in PARTS for joint in humanoid.both(f"{part}_joint"))


def angles_and_torques(state: State) -> Array:
    """Of the plotted joints: (worlds, 2, joints)."""
    both = state.xp.stack((state.joint_pos, joint_torque(state, substeps=True).mean(1)), 1)
    return both[..., joint_index(state, JOINTS)]


def hardware_loads(trial: Trial, episodes: int = 6) -> dict[str, Any]:
    """Half of the trials under each load. The task's sensor noise is on, so that they differ."""
    repeats = -(-episodes // len(HARDWARE_LOADS))
    estimates, traces, rows = {}, {}, []
    for load in HARDWARE_LOADS:
        settings = CONDITIONS | {"noise": 1.0}
        tracks = trial.record(repeats, {"joints": angles_and_torques}, load, load, **settings)
        estimates[f"stood_{load.lower()}"] = Estimate.of_share(tracks["survived"])
        traces[load] = tracks["joints"][0].reshape(-1, 2, len(JOINTS))
        late = tracks["joints"][:, -len(traces[load]) // 2 :].mean((0, 1)).reshape(2, -1)
        rows += [
            {"load": load, "joint": joint, "angle": angle, "torque": torque}
            for joint, (angle, torque) in zip(JOINTS, late.T.tolist(), strict=True)
        ]
    return {
        "episodes": repeats * len(HARDWARE_LOADS),
        "estimates": estimates,
        "rows": rows,
        "draw": partial(_draw, traces),
    }


def _draw(traces: dict[str, np.ndarray], report: Report, figure: Any) -> None:
    """The first trial under each load."""
    figure.set_size_inches(11, 6)
    grid = figure.subplots(len(PARTS), 2 * len(traces), sharex=True)
    for part, (name, row) in enumerate(zip(PARTS, grid, strict=True)):
        for (load, trace), pair in zip(traces.items(), row.reshape(-1, 2), strict=True):
            seconds = np.arange(1, len(trace) + 1) * TIMESTEP * SUBSTEPS
            for axes, values, unit in zip(pair, trace.swapaxes(0, 1), ("rad", "N m"), strict=True):
                axes.plot(seconds, values[:, 2 * part : 2 * part + 2], lw=0.8, label=humanoid.SIDES)
                axes.set_title(f"{load}: {name.replace('_', ' ')}, {unit}", size=10)
    grid[0, 0].legend()
    figure.supxlabel("time, s")
    figure.suptitle(f"{report.env_id} under the hardware loads")

"""The protocols of "FAME", with the paper's figures."""

from locomanip.commands import FORCE, HAND, POSE
from locomanip.core import Task
from locomanip.evaluation.protocol import Protocol
from locomanip.robots import h1_2
from locomanip.tasks.h1_2.kitchen import DONE
from locomanip.tasks.h1_2.protocols.hardware import hardware_loads
from locomanip.tasks.h1_2.protocols.kitchen import chore
from locomanip.tasks.h1_2.protocols.paired import paired_trials


def _is_loaded(task: Task) -> bool:
    return {POSE, FORCE} <= set(task.commands) and tuple(task.pose) == h1_2.ROBOT.joints


STAND = {
    "paired": Protocol(
        paired_trials,
        fits=_is_loaded,
        paper={"success_150": 0.389, "success_250": 0.485, "hand_deviation_mm": 179.6},
        plotted=True,
    ),
    "hardware": Protocol(
        hardware_loads, fits=_is_loaded, paper={"stood_re1": 1.0, "stood_re2": 1.0}, plotted=True
    ),
}
DOOR = {
    "chore": Protocol(
        chore, lambda task: getattr(task.commands.get(HAND), "carry", 0) in DONE, score="done"
    )
}
"""The paper shows the door without figures."""
PICK = {
    "chore": DOOR["chore"]._replace(
        paper={"fall_rate": 0.1, "pelvis_shift": 0.065, "tilt_deg": 7.1}
    )
}

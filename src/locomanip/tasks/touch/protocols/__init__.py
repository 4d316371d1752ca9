"""The protocols of manipulation by touch, with the paper's figures."""

from locomanip.commands import TOUCH
from locomanip.evaluation.generic import SUCCEEDING
from locomanip.evaluation.protocol import Protocol
from locomanip.tasks.touch.protocols.tracking import touch_tracking

PAPER = {
    "Go2Reorient": (0.35, 0.95, 1.0, 1.0),
    "Go2Insert": (0.15, 0.7, 0.7, 0.85),
    "Go2ReorientInsert": (0.05, 0.55, 0.6, 0.8),
    "Go2Valve": (0.35, 0.8, 0.8, 0.85),
    "Go2Chip": (0.2, 1.0, 1.0, 1.0),
}
"""P1 to P4, each over 20 rollouts on hardware. It does not score the fruit."""

TRACK = {
    "touch": Protocol(
        touch_tracking, lambda task: TOUCH in task.commands, score="survival", plotted=True
    )
}
REORIENT, INSERT, REORIENT_INSERT, VALVE, CHIP = (
    {"success": SUCCEEDING._replace(paper={"success": own[-1]})} for own in PAPER.values()
)
FRUIT = {"success": SUCCEEDING}

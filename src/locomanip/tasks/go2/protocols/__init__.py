"""The Go2's protocols. The paper gives no figures for them."""

from locomanip.commands import GRIPPER, VELOCITY
from locomanip.core import Task
from locomanip.evaluation.protocol import Protocol
from locomanip.robots import go2_d1
from locomanip.tasks.go2.protocols.reach import workspace
from locomanip.tasks.go2.protocols.tracking import whole_body


def _has_goals(task: Task) -> bool:
    return {VELOCITY, GRIPPER} <= set(task.commands) and tuple(task.pose) == go2_d1.ROBOT.joints


ARM_TRACK = {
    "whole_body": Protocol(whole_body, fits=_has_goals, score="survival"),
    "workspace": Protocol(workspace, fits=_has_goals, plotted=True),
}

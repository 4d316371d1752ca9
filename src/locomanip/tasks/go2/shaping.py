"""Terms that help to train the Go2, beyond the paper's. None of them reaches the actor."""

from dataclasses import dataclass, replace

from locomanip import observations, rewards
from locomanip.commands import GRIPPER, GripperWaypoints
from locomanip.commands.standing import Lean
from locomanip.core import Array, Observation, Slots, State, Term
from locomanip.core.task import Command
from locomanip.robots import go2_d1
from locomanip.tasks.go2 import workspace
from locomanip.tasks.go2.arm_track import FEET, GOALS, PAPER_ACTION, TROT

LEAN = Lean(workspace.margin, workspace.HEIGHT, workspace.DROP, workspace.PITCH)

REWARDS: dict[str, Term] = {
    "close_tracking": rewards.LinearTracking(width=0.03, bounce=0.0),
    "close_yaw_tracking": rewards.YawTracking(width=0.04, wobble=0.0),
    # Unlike the task's reward, this still pulls right after a new command.
    "velocity_error": rewards.planar_error,
    "action_acceleration": rewards.ActionAcceleration(PAPER_ACTION),
    "lean_error": rewards.LeanError(LEAN),
    "gripper_precision": rewards.GripperPrecision(go2_d1.GRIPPER, width=0.03, per_radian=0.1),
    "gripper_steadiness": rewards.GripperPrecision(go2_d1.GRIPPER, width=0.005),
    "low_swing": rewards.LowSwing(TROT, clearance=0.05, foot_radius=go2_d1.FOOT_RADIUS),
    "missed_stance": rewards.MissedStance(TROT, FEET),
    "restlessness": rewards.Restlessness(go2_d1.ROBOT.foot_frames),
    # Shuffling closer would spare the robot a lean.
    "wandering": rewards.Wandering(),
}
CRITIC_EXTRAS = {"needed_lean": Observation(observations.NeededLean(LEAN))}


@dataclass(frozen=True)
class LowDrills:
    """The task's goals, but low ones straight ahead in a `share` of the episodes."""

    goals: GripperWaypoints
    share: float

    def __call__(self, state: State) -> Array:
        drills = state.memory(self, 1)
        state.put(drills, state.steps == 0, 1.0 * (state.uniform(0.0, 1.0) < self.share))
        usual = self.goals(state)
        state.enter("low drills")
        low = replace(self.goals, distance=(0.45, 0.65), elevation=(-0.6, -0.15), azimuth=0.4)
        return state.xp.where(drills > 0, low(state), usual)

    def slots(self, state: State) -> Slots:
        """Those of the task's goals."""
        return self.goals.slots(state)


def low_drills(goals_command: GripperWaypoints, share: float) -> Command:
    """The task's goals, but low ones straight ahead in a `share` of the episodes."""
    return LowDrills(goals_command, share)


ARM_TRACK = {
    "rewards": REWARDS,
    "commands": {GRIPPER: low_drills(GOALS, 0.25)},
    "critic_observations": CRITIC_EXTRAS,
}

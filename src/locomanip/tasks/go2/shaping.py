"""Terms that help to train the Go2, beyond the paper's. None of them reaches the actor."""

from dataclasses import dataclass, replace

from locomanip import rewards, sensors
from locomanip.commands import GRIPPER, GripperWaypoints, walking
from locomanip.commands.gripper import goal_errors, goal_point
from locomanip.core import SCALAR, Array, Command, Observation, Slots, State, Term, with_slots
from locomanip.maths import length, squared
from locomanip.robots import go2_d1
from locomanip.robots.go2_d1 import ROBOT
from locomanip.sensors import ground
from locomanip.tasks.go2 import workspace
from locomanip.tasks.go2.arm_track import FEET, PAPER_ACTION, TASK, TROT

LEANS = tuple(step / 8 for step in range(10))
ROOM = 0.15
"""The margin, in rad, that a lean should leave the arm."""
CLEARANCE = 0.05
"""Of a swinging foot over the ground's mean level, in m, plus that level."""


@with_slots(SCALAR)
def needed_lean(state: State) -> Array:
    """The least lean that leaves the arm room at its goal, or else the one that leaves most."""
    return state.memory("needed lean", 1, update=_needed_lean)


def _needed_lean(state: State, _: Array) -> Array:
    xp, leans = state.xp, state.array(LEANS)
    margins = workspace.margin(xp, state.commands[GRIPPER][:, None, 6:], leans)
    scores = margins.clip(None, ROOM) - 0.08 * leans
    weights = xp.exp((scores - xp.amax(scores, -1)[:, None]) / 0.01)
    return ((weights * leans).sum(-1) / weights.sum(-1))[:, None]


def lean_error(state: State) -> Array:
    """The trunk's distance from the height and pitch of that lean, in m. A radian is 0.3 m."""
    lean = needed_lean(state)[:, 0]
    height = ground.base_height(state) - (workspace.HEIGHT - workspace.DROP * lean)
    return abs(height) + 0.3 * abs(ground.roll_and_pitch(state)[:, 1] - workspace.PITCH * lean)


def gripper_precision(state: State) -> Array:
    """exp(-d / 3 cm), with d the gripper's distance from its goal, plus 0.1 m per rad."""
    errors = goal_errors(state, go2_d1.GRIPPER)[:, 0]
    return state.xp.exp((length(errors[:, :3]) + 0.1 * length(errors[:, 3:])) / -0.03)


def gripper_steadiness(state: State) -> Array:
    """exp(-d / 5 mm), with d the gripper's distance from its goal."""
    return state.xp.exp(
        length(goal_point(state) - sensors.position(state, go2_d1.GRIPPER)) / -0.005
    )


def low_swing(state: State) -> Array:
    """How far the swinging feet are below an arc that clears the bumps, in m."""
    level = ground.ground_level(state)[:, None]
    arc = -state.xp.sin(2 * state.xp.pi * TROT.foot_phases(state))
    heights = sensors.position(state, ROBOT.feet)[..., 2] - go2_d1.FOOT_RADIUS - level
    short = ((CLEARANCE + level) * arc - heights).clip(0.0, None)
    return (short * (arc > 0.3)).sum(-1) * walking(state)


def missed_stance(state: State) -> Array:
    """The share of feet that are in the air when they should stand."""
    return (TROT.stance(state) * ~FEET.touching(state)).mean(-1)


def restlessness(state: State) -> Array:
    """At rest: the speeds of the trunk, in m/s and in rad/s over 3, and the feet's mean speed."""
    trunk = squared(sensors.local_linear_velocity(state, ROBOT.base))
    trunk = trunk + squared(sensors.local_angular_velocity(state, ROBOT.base)) / 9
    feet = length(sensors.linear_velocity(state, ROBOT.feet)).mean(-1)
    return (trunk**0.5 + feet) * ~walking(state)


@with_slots(Slots(("x", "y", "yaw"), (1, -1, -1)))
def from_stance(state: State) -> Array:
    """The trunk's shift, in m, and its turn, in rad, since the episode began or it last walked."""
    return _place(state) - state.memory("stance", 3, update=_stance)


def _place(state: State) -> Array:
    point = sensors.position(state, ROBOT.base)
    return state.xp.hstack((point[:, :2], ground.heading(state)[:, None]))


def _stance(state: State, old: Array) -> Array:
    return state.xp.where(walking(state)[:, None], _place(state), old)


def wandering(state: State) -> Array:
    """The size of that, in m. A radian is 0.3 m. Shuffling closer would spare the robot a lean."""
    return length(from_stance(state) * state.array((1.0, 1.0, 0.3)))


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


REWARDS: dict[str, Term] = {
    "close_tracking": rewards.PlanarTracking(width=0.03),
    "close_yaw_tracking": rewards.YawTracking(width=0.04, wobble=0.0),
    # Unlike the task's reward, this still pulls right after a new command.
    "velocity_error": rewards.planar_error,
    "action_acceleration": rewards.ActionAcceleration(PAPER_ACTION),
    "lean_error": lean_error,
    "gripper_precision": gripper_precision,
    "gripper_steadiness": gripper_steadiness,
    "low_swing": low_swing,
    "missed_stance": missed_stance,
    "restlessness": restlessness,
    "wandering": wandering,
}
CRITIC_EXTRAS = {"needed_lean": Observation(needed_lean)}


def low_drills(goals_command: GripperWaypoints, share: float) -> Command:
    """The task's goals, but low ones straight ahead in a `share` of the episodes."""
    return LowDrills(goals_command, share)


ARM_TRACK = {
    "rewards": REWARDS,
    "commands": {GRIPPER: low_drills(TASK.commands[GRIPPER], 0.25)},  # type: ignore[arg-type]
    "critic_observations": CRITIC_EXTRAS,
}

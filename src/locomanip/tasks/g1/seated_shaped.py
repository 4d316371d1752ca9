"""`G1SeatedShaped-v0`: the seated G1, with narrower actions and rewards that pull harder."""

from dataclasses import replace

from locomanip import events, rewards, terminations
from locomanip.actions import JointTargets
from locomanip.core import Reward
from locomanip.core.names import by_pattern
from locomanip.robots import g1
from locomanip.robots.g1 import ROBOT
from locomanip.tasks.g1 import chair, seated
from locomanip.tasks.g1.velocity import MOTORS

RANGES = {
    "hip_pitch": 1.0,
    "hip_roll": 0.9,
    "hip_yaw": 0.7,
    "knee": 0.8,
    "ankle_pitch": 0.8,
    "ankle_roll": 0.4,
    "waist": 0.6,
    "shoulder_pitch": 0.6,
    "shoulder_roll|shoulder_yaw|elbow": 0.25,
    "wrist": 0.05,
}
"""What an action of 1 means, in rad."""
CASTER_HEIGHTS = events.Randomize("body_pos", "_caster", -0.015, 0.015, axes=(2,))

_OWN = seated.TASK.rewards
REWARDS = {
    "alive": Reward(rewards.alive, 3.0),
    "failure": Reward(rewards.failure, -3.0),
    "linear_tracking": Reward(rewards.LinearTracking(width=0.8, bounce=0.0), 7.0),
    "close_tracking": Reward(rewards.LinearTracking(width=0.1, bounce=0.0), 2.0),
    "yaw_tracking": Reward(rewards.YawTracking(width=1.0, wobble=0.0), 2.5),
    "close_yaw_tracking": Reward(rewards.YawTracking(width=0.1, wobble=0.0), 1.0),
    "torso_upright": _OWN["torso_upright"]._replace(weight=2.0),
    "chair_upright": _OWN["chair_upright"]._replace(weight=2.0),
    "seat_position": _OWN["seat_position"]._replace(weight=1.0),
    "seat_contact": _OWN["seat_contact"]._replace(weight=1.0),
    "posture": _OWN["posture"]._replace(weight=0.5),
    "keep_still": _OWN["keep_still"]._replace(weight=-0.3),
    "self_collision": _OWN["self_collision"]._replace(weight=-0.3),
    "joint_acceleration": _OWN["joint_acceleration"]._replace(weight=-1e-7),
    "action_rate": Reward(rewards.ActionRate(), -0.06),
}

TASK = replace(
    seated.TASK,
    action=JointTargets(by_pattern(RANGES, ROBOT.joints)),
    rewards=REWARDS,
    terminations={
        "torso_tilt": terminations.Tilted(g1.TORSO, 50.0),
        "chair_tilt": terminations.Tilted(chair.SEAT, 25.0),
        "off_seat": terminations.LostContact(seated.SITTING, seconds=0.5),
    },
    randomization={**seated.TASK.randomization, **MOTORS, "caster_height": CASTER_HEIGHTS},
)

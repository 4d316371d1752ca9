"""`G1WalkShaped-v0`: the walking G1, with a clock and with rewards that teach it to step."""

from dataclasses import replace

from locomanip import observations, rewards, terminations
from locomanip.actions import JointTargets
from locomanip.commands import Gait
from locomanip.core import Observation, Reward
from locomanip.core.names import by_pattern
from locomanip.robots import g1
from locomanip.robots.g1 import ROBOT
from locomanip.tasks.g1 import walk
from locomanip.tasks.g1.velocity import FEET, MOTORS

RANGES = {
    "hip_pitch": 0.8,
    "hip_roll": 0.45,
    "hip_yaw": 0.5,
    "knee": 0.9,
    "ankle_pitch": 0.8,
    "ankle_roll": 0.35,
    "waist": 0.45,
    "shoulder_pitch": 0.5,
}
"""What an action of 1 means, in rad. The other joints hold their default angles."""
DRIVEN = ROBOT.joints_like("|".join(RANGES))

GAIT = Gait(ROBOT.foot_frames, (0.0, 0.5), frequency=1 / 0.58, blur=0.03, duty=0.55, rests=False)
"""It never rests, so that a robot that stands can still step to catch itself."""
CLOCK = {"clock": Observation(observations.GaitClock(GAIT))}

REWARDS = {
    "alive": Reward(rewards.alive, 3.0),
    "failure": Reward(rewards.failure, -2.0),
    "linear_tracking": Reward(rewards.LinearTracking(width=0.8, bounce=0.0), 4.0),
    "close_tracking": Reward(rewards.LinearTracking(width=0.1, bounce=0.0), 2.0),
    "yaw_tracking": Reward(rewards.YawTracking(width=1.5, wobble=0.0), 4.0),
    "close_yaw_tracking": Reward(rewards.YawTracking(width=0.15, wobble=0.0), 1.5),
    "in_step": Reward(rewards.InStep(GAIT, FEET), 3.0),
    "swing_height": Reward(rewards.SwingHeight(GAIT), 4.0),
    "standing_still": Reward(rewards.StandingStill(ROBOT.foot_frames, FEET), 1.0),
    "torso_upright": Reward(rewards.Upright(g1.TORSO, width=0.1), 1.5),
    "posture": Reward(rewards.Deviation(ROBOT.joints_like("hip_yaw|waist|shoulder")), -1.0),
    "foot_force": Reward(rewards.FootOverload(FEET, 600.0), -0.002),
    "action_rate": Reward(rewards.ActionRate(), -0.04),
}

TASK = replace(
    walk.TASK,
    action=JointTargets(by_pattern(RANGES, DRIVEN)),
    observations={**walk.TASK.observations, **CLOCK},
    critic_observations={**walk.TASK.critic_observations, **CLOCK},
    rewards=REWARDS,
    terminations={
        "torso_tilt": terminations.Tilted(g1.TORSO, 45.0),
        "sunk": terminations.Sunk(0.5),
    },
    randomization={**walk.TASK.randomization, **MOTORS},
)

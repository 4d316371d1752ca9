"""`G1Walk-v0`: the G1 tracks the same commands on its feet.

The standing comparison of "Stay Seated" (arXiv 2608.28090).
"""

import mujoco

from locomanip import events, rewards
from locomanip.core import Reward, Task
from locomanip.robots import skins
from locomanip.robots.g1 import ROBOT
from locomanip.tasks.g1 import velocity as shared

POSTURE_TOLERANCE = {
    "hip_pitch": 0.3,
    "hip_roll|hip_yaw": 0.15,
    "knee": 0.35,
    "ankle_pitch": 0.25,
    "ankle_roll": 0.1,
    "waist_yaw": 0.2,
    "waist_roll": 0.08,
    "waist_pitch": 0.1,
    "shoulder|elbow|wrist": 0.15,
}


def scene() -> mujoco.MjSpec:
    """The G1 standing, with pyramidal friction cones."""
    spec = shared.scene()
    spec.option.iterations = 10
    return spec


TASK = Task(
    scene=scene,
    substeps=shared.SUBSTEPS,
    root=ROBOT.base,
    pose=ROBOT.pose,
    action=shared.ACTION,
    commands=shared.COMMANDS,
    observations=shared.OBSERVATIONS,
    critic_observations=shared.CRITIC_OBSERVATIONS,
    rewards={
        **shared.REWARDS,
        "yaw_tracking": Reward(rewards.YawTracking(width=0.5), 2.0),
        "posture": Reward(rewards.Posture(POSTURE_TOLERANCE, resting_tolerance=0.05), 1.0),
        "foot_slip": Reward(rewards.FootSlip(ROBOT.foot_frames, shared.FEET), -0.1),
        "landing": Reward(rewards.Landing(shared.FEET), -1e-5),
    },
    terminations=shared.TERMINATIONS,
    randomization={**shared.RANDOMIZATION, "robot_pose": events.Scatter(ROBOT.base, distance=0.05)},
    options={"skin": skins.G1},
)

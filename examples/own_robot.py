"""Your own MJCF robot, tracking a velocity with the library's terms.

locomanip train examples.own_robot:Pup-v0
"""

from pathlib import Path

import mujoco

import locomanip
from locomanip import events, observations, rewards, terminations
from locomanip.actions.joints import JointTargets
from locomanip.commands import VELOCITY, VelocityCommand
from locomanip.core import Observation, Reward, Task
from locomanip.robots import add_servos

ROOT = "trunk"
POSE = {
    f"{leg}_{joint}": angle
    for leg in ("FR", "FL", "RR", "RL")
    for joint, angle in (("hip", 0.6), ("knee", -1.2))
}


def scene() -> mujoco.MjSpec:
    """The file has torque motors, and the terms need position actuators."""
    spec = mujoco.MjSpec.from_file(str(Path(__file__).with_suffix(".xml")))
    add_servos(spec, POSE, kp=15.0, kd=0.4, torque_limit=8.0)
    return spec


SENSES = {
    "gyro": Observation(observations.AngularVelocity(ROOT), noise=0.2),
    "gravity": Observation(observations.Gravity(ROOT), noise=0.05),
    "joint_pos": Observation(observations.joint_pos, noise=0.01),
    "joint_vel": Observation(observations.joint_vel, noise=1.0),
    "last_action": Observation(observations.last_action),
    "command": Observation(observations.CurrentCommand(VELOCITY)),
}
TASK = Task(
    scene=scene,
    substeps=4,
    root=ROOT,
    pose=POSE,
    action=JointTargets(dict.fromkeys(POSE, 2.0)),
    commands={VELOCITY: VelocityCommand(speed=0.5, straight=1.0, heading=0.0)},
    observations=SENSES,
    critic_observations={
        **{name: entry._replace(noise=0.0) for name, entry in SENSES.items()},
        "linear_velocity": Observation(observations.LinearVelocity(ROOT)),
    },
    rewards={
        "linear_tracking": Reward(rewards.LinearTracking(width=0.1), 2.0),
        "yaw_tracking": Reward(rewards.YawTracking(), 1.0),
        "action_rate": Reward(rewards.ActionRate(), -0.1),
    },
    terminations={"fell": terminations.Tilted(ROOT, degrees=60.0)},
    randomization={"payload": events.Randomize("body_mass", ROOT, 0.0, 0.5)},
)
locomanip.register("Pup-v0", TASK, max_episode_steps=500)

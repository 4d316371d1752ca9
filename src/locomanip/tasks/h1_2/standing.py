"""What the H1-2's tasks share: FAME's legs, senses, rewards and randomisation.

After "FAME" (arXiv 2603.08961). One policy runs in all of them.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import mujoco

from locomanip import events, observations, rewards, terminations
from locomanip.actions.joints import JointTargets
from locomanip.commands.velocity import VELOCITY_SLOTS
from locomanip.core import Event, History, Observation, Reward, Task, Term
from locomanip.robots import h1_2, skins
from locomanip.robots.h1_2 import ROBOT
from locomanip.robots.humanoid import both
from locomanip.sensors import Contacts

TIMESTEP, SUBSTEPS = 0.005, 4
MAX_DELAY = 3
"""Of the legs' targets, in physics steps."""
PAPER_STEP = 0.25
"""The radians that an action of 1 means in the paper, whose actions are unbounded."""
PAPER_ACTION = 5.0
"""An action of 1 here is an action of 5 in the paper."""
HEIGHT = 1.0
"""At which the pelvis is to stay, in m."""
FRAMES = 3
"""Of the actor's history."""

FEET = Contacts(ROBOT.feet, against="floor")

FRAME = {
    "command": Observation(observations.Constant((0.0, 0.0, 0.0), VELOCITY_SLOTS)),
    "height": Observation(observations.Constant((HEIGHT,))),
    "gyro": Observation(observations.AngularVelocity(ROBOT.imu), scale=0.25, noise=0.5),
    "gravity": Observation(observations.Gravity(ROBOT.imu), noise=0.05),
    "joint_pos": Observation(observations.joint_pos, noise=0.02),
    "joint_vel": Observation(observations.joint_vel, scale=0.05, noise=2.0),
    "last_action": Observation(observations.last_action, scale=PAPER_ACTION),
}

REWARDS = {
    "height": Reward(rewards.StanceHeight(ROBOT.foot_frames, HEIGHT, ankle=0.04), 3.0),
    "vertical_speed": Reward(rewards.vertical_speed, -5.0),
    "tilt_rate": Reward(rewards.TiltRate(ROBOT.base, own_axes=True), -0.1),
    "tilt": Reward(rewards.base_tilt, -3.0),
    "stand_still": Reward(rewards.FeetLifted(FEET), -0.8),
    "hip_pose": Reward(rewards.Deviation(ROBOT.joints_like("hip")), -0.2),
    "ankle_pose": Reward(rewards.Deviation(ROBOT.joints_like("ankle_roll")), -0.5),
    "knee_shaping": Reward(rewards.KneeShaping(ROBOT.joints_like("knee"), HEIGHT), -1.5),
    "target_tracking": Reward(rewards.TargetError(h1_2.LEGS), -0.1),
    "joint_acceleration": Reward(rewards.SpeedChange(), -2.5e-5),
    "foot_spacing": Reward(rewards.Spacing(ROBOT.foot_frames, 0.3, 0.4), -0.5),
    "knee_spacing": Reward(
        rewards.Spacing(both("knee_link") + both("hip_yaw_link"), 0.6, 0.8), -1.0
    ),
    "feet_parallel": Reward(rewards.FeetSplayed(h1_2.SOLE_SITES), -2.5),
    "feet_flat": Reward(rewards.FeetTilted(h1_2.SOLE_SITES), -2.0),
    "slip": Reward(rewards.FootTravel(ROBOT.foot_frames, FEET), -1.0),
    "stumble": Reward(rewards.Stumble(FEET), -1.5),
    "contact_force": Reward(rewards.FootOverload(FEET, 900.0), -2.5e-4),
    "soft_landing": Reward(rewards.HardLanding(FEET), -2.5e-4),
    "no_fly": Reward(rewards.alive, 0.75),
    "action_rate": Reward(rewards.ActionRate(PAPER_ACTION), -0.02),
    "action_acceleration": Reward(rewards.ActionAcceleration(PAPER_ACTION), -0.1),
    "power": Reward(rewards.power, -2e-5),
    "torque": Reward(rewards.Effort(h1_2.LEGS), -2.5e-6),
    "action_overshoot": Reward(rewards.TargetOvershoot(h1_2.LEGS), -1.0 / PAPER_STEP),
    "joint_limits": Reward(rewards.JointLimits(share=0.975), -2.0),
    "joint_speed": Reward(rewards.JointSpeed(h1_2.LEGS), -5e-3),
    "speed_limits": Reward(rewards.SpeedLimits(ROBOT.speed_limits), -2e-3),
    "torque_limits": Reward(rewards.TorqueLimits(h1_2.LEGS), -0.1),
}

TERMINATIONS: dict[str, Term] = {
    "tilt": terminations.Tilted(ROBOT.base, round(math.degrees(math.asin(0.8)), 2)),
    "torso_contact": terminations.Struck(Contacts((h1_2.TORSO,), against="floor"), force=10.0),
}

RANDOMIZATION: dict[str, Event] = {
    "start_joints": events.ScatterJoints(share=0.2, offset=0.1, lift=0.03),
    "start_velocity": events.Shove(0.5, dofs=6),
    "push": events.Every(4.0, 4.0, events.Shove(0.5)),
    "torque_errors": events.TorqueErrors(offset=0.05, jitter=0.05),
    "delay": events.ControlDelay(h1_2.LEGS, MAX_DELAY),
    "kp": events.stiffness("_joint", 0.9, 1.1),
    "kd": events.damping("_joint", 0.9, 1.1),
    "link_mass": events.Randomize(
        "body_mass", "pelvis|_link", 0.8, 1.2, operation="scale", also={"body_inertia": (0, 1, 2)}
    ),
    "payload": events.Randomize("body_mass", h1_2.TORSO, -3.0, 5.0),
    "torso_com": events.Randomize("body_ipos", h1_2.TORSO, -0.1, 0.1),
    "foot_friction": events.Randomize(
        "geom_friction", "_sole_", 0.1, 3.0, operation="set", axes=(0,), shared=True
    ),
}


def scene(*props: Path) -> mujoco.MjSpec:
    """The H1-2 and `props` on a flat floor. The robot faces along x."""
    spec = ROBOT.scene(*props)
    spec.stat.extent = 2.0
    for joint in h1_2.LEGS:
        spec.actuator(joint).nsample = MAX_DELAY
    option = spec.option
    option.timestep = TIMESTEP
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.iterations, option.ls_iterations, option.tolerance = 10, 20, 1e-5
    option.jacobian = mujoco.mjtJacobian.mjJAC_DENSE
    option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_ISLAND)
    return spec


def task(*, hand_force: Term, loaded: tuple[str, ...], **own: Any) -> Task:
    """A task whose hands bear the true force `hand_force` at the sites `loaded`."""
    context = {
        "upper_pos": Observation(observations.JointAngles(h1_2.UPPER_BODY), noise=0.02),
        "hand_force": Observation(hand_force),
    }
    sensed = FRAME | context
    return Task(
        substeps=SUBSTEPS,
        root=ROBOT.base,
        pose=ROBOT.pose,
        action=JointTargets(dict.fromkeys(h1_2.LEGS, PAPER_ACTION * PAPER_STEP)),
        observations=sensed,
        history=(History(tuple(FRAME), FRAMES), History(tuple(context), FRAMES)),
        critic_observations={
            **observations.without_noise(sensed),
            "linear_velocity": Observation(observations.LinearVelocity(ROBOT.base), scale=2.0),
        },
        rewards=REWARDS,
        options={"force_source": _ForceSource(loaded), "skin": skins.H1_2},
        **own,
    )


class _ForceSource:
    """`force_source="true"` or `"estimated"`: which forces the actor observes."""

    def __init__(self, loaded: tuple[str, ...]) -> None:
        self._estimated = Observation(observations.EstimatedHandForces(loaded))

    def __call__(self, task: Task, source: object) -> Task:
        if source not in ("true", "estimated"):
            raise ValueError(f"force_source must be 'true' or 'estimated', not {source!r}.")
        changes = {"hand_force": self._estimated} if source == "estimated" else {}
        return replace(task, observations={**task.observations, **changes})

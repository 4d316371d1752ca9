"""What the seated and the walking G1 share: solver, actions, senses, and most rewards."""

from pathlib import Path

import mujoco

from locomanip import events, observations, rewards, terminations
from locomanip.actions.joints import JointTargets
from locomanip.commands import VELOCITY, VelocityCommand
from locomanip.core import Event, Observation, Reward, Term
from locomanip.robots import g1
from locomanip.robots.g1 import ROBOT
from locomanip.sensors import Contacts

TIMESTEP, SUBSTEPS = 0.005, 4
PAPER_ACTION = 4.0
"""An action of 1 here is an action of 4 in the paper, whose actions are unbounded."""
MAX_TILT_DEGREES = 70.0

FEET = Contacts(ROBOT.feet, against="floor")

ACTION = JointTargets({joint: own.torque_range[1] / own.kp for joint, own in ROBOT.servos.items()})
"""An action of 1 is the error at which a motor saturates."""
COMMANDS = {VELOCITY: VelocityCommand()}

OBSERVATIONS = {
    "gyro": Observation(observations.AngularVelocity(ROBOT.imu), noise=0.2),
    "gravity": Observation(observations.Gravity(ROBOT.imu), noise=0.05),
    "joint_pos": Observation(observations.joint_pos, noise=0.01),
    "joint_vel": Observation(observations.joint_vel, noise=1.5),
    "last_action": Observation(observations.last_action),
    "command": Observation(observations.CurrentCommand(VELOCITY)),
}

CRITIC_OBSERVATIONS = {
    **observations.without_noise(OBSERVATIONS),
    "linear_velocity": Observation(observations.LinearVelocity(ROBOT.base)),
    "foot_height": Observation(observations.Heights(ROBOT.foot_frames)),
    "foot_air_time": Observation(observations.AirTime(FEET)),
    "foot_contact": Observation(observations.ContactFlags(FEET)),
    "foot_force": Observation(observations.ContactForces(FEET)),
}

REWARDS = {
    "linear_tracking": Reward(rewards.LinearTracking(width=0.25), 2.0),
    "torso_upright": Reward(rewards.Upright(g1.TORSO), 1.0),
    "keep_still": Reward(rewards.Deviation(moving_above=0.05), -1.0),
    "foot_clearance": Reward(rewards.FootClearance(ROBOT.foot_frames, height=0.1), -2.0),
    "torso_rate": Reward(rewards.TiltRate(g1.TORSO), -0.05),
    "angular_momentum": Reward(rewards.angular_momentum, -0.02),
    "self_collision": Reward(rewards.SelfCollision(force=10.0), -1.0),
    "joint_limits": Reward(rewards.JointLimits(share=0.9), -1.0),
    "joint_acceleration": Reward(rewards.joint_acceleration, -2.5e-7),
    "action_rate": Reward(rewards.ActionRate(PAPER_ACTION), -0.1),
    "action_acceleration": Reward(rewards.ActionAcceleration(PAPER_ACTION), -0.01),
}

TERMINATIONS: dict[str, Term] = {"torso_tilt": terminations.Tilted(g1.TORSO, MAX_TILT_DEGREES)}

RANDOMIZATION: dict[str, Event] = {
    "push": events.Every(2.0, 5.0, events.Push(linear=(0.2, 0.2, 0.1), angular=(0.2, 0.2, 0.3))),
    "encoder_bias": events.EncoderBias(0.015),
    "foot_friction": events.Randomize(
        "geom_friction", "_sole_", 0.3, 1.2, operation="set", axes=(0,), shared=True
    ),
    "torso_com": events.Randomize(
        "body_ipos", g1.TORSO, (-0.025, -0.025, -0.03), (0.025, 0.025, 0.03)
    ),
}

MOTORS: dict[str, Event] = {
    "delay": events.ControlDelay(ROBOT.joints, SUBSTEPS, lasting=True),
    "kp": events.stiffness("_joint", 0.8, 1.2, shared=True),
    "kd": events.damping("_joint", 0.8, 1.2),
}
"""What the shaped tasks draw beyond the paper's: 0 to 20 ms of delay, and the gains."""


def scene(*props: Path) -> mujoco.MjSpec:
    """The G1 and `props` on a flat floor."""
    spec = ROBOT.scene(*props)
    option, disable = spec.option, mujoco.mjtDisableBit
    option.timestep = TIMESTEP
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.ls_iterations = 20
    option.ccd_iterations = 50
    # For speed alone; docs/performance.md has the effect of each.
    option.tolerance = 1e-5
    option.jacobian = mujoco.mjtJacobian.mjJAC_SPARSE
    option.disableflags |= int(disable.mjDSBL_ISLAND) | int(disable.mjDSBL_MULTICCD)
    return spec

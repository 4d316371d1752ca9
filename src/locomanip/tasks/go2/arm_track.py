"""`Go2ArmTrack-v0`: the Go2's legs track a velocity, and lean to bring a gripper goal in reach.

Stage 1 of "Learning Tactile-Aware Quadrupedal Loco-Manipulation Policies" (arXiv 2604.27224).
"""

import math
from dataclasses import replace
from pathlib import Path

import mujoco

from locomanip import events, observations, rewards, terminations
from locomanip.actions.joints import JointTargets
from locomanip.commands import (
    GRIPPER,
    VELOCITY,
    WIDTH,
    Gait,
    GripperWaypoints,
    GripperWidth,
    VelocityCommand,
)
from locomanip.commands.gripper import goal_point
from locomanip.core import Command, Event, History, Marker, Observation, Panel, Reward, Task, Term
from locomanip.core.names import by_pattern
from locomanip.events.terrain import add_bumps
from locomanip.kinematics import Chain
from locomanip.robots import go2_d1, skins
from locomanip.robots.go2_d1 import ROBOT
from locomanip.sensors import Contacts, TactilePad
from locomanip.tasks.go2 import workspace
from locomanip.tasks.go2.holding import holding

TIMESTEP, SUBSTEPS = 0.005, 4
ACTION_PERIOD = TIMESTEP * SUBSTEPS
PAPER_STEP = by_pattern({"": 0.45, "hip": 0.4}, go2_d1.LEGS)
"""The radians that an action of 1 means in the authors' code, whose actions are unbounded."""
PAPER_ACTION = 3.5
"""An action of 1 here is an action of 3.5 there."""
CALF_TORQUE = 35.55
"""In N m. The authors allow less than Unitree does."""
BUMP_HEIGHT = 0.05
"""In m."""
FRAMES = 11
"""Of the actor's history."""
UNFOLDED = (0.0, 0.0, 0.55, 0.0, -0.9, 0.0)
"""The arm's angles at the first waypoint, roughly."""

FEET = Contacts(ROBOT.feet)
BODY = Contacts((ROBOT.base, *go2_d1.each("thigh"), *go2_d1.each("calf")))
LEFT_PAD, RIGHT_PAD = PADS = tuple(TactilePad(*pad) for pad in go2_d1.PAD_FACES.items())
TROT = Gait(ROBOT.foot_frames, offsets=(0.0, 0.5, 0.5, 0.0))
GOALS = GripperWaypoints(workspace.allowed)

COMMANDS: dict[str, Command] = {
    VELOCITY: VelocityCommand(
        speed=0.8,
        easiest_speed=0.8,
        yaw_rate=0.8,
        seconds=(3.0, 3.0),
        straight=0.0,
        heading=0.0,
        dead_zone=(0.2, 0.2, 0.4),
    ),
    GRIPPER: GOALS,
    WIDTH: GripperWidth(go2_d1.OPENING, limits=(-0.015, go2_d1.OPENING)),
}

PRESETS = {
    "stand": {VELOCITY: (0.0, 0.0, 0.0)},
    "lean": {VELOCITY: (0.0, 0.0, 0.0), GRIPPER: (0.58, 0.0, 0.17)},
}

FRAME = {
    "tilt": Observation(observations.roll_and_pitch, noise=0.02),
    "gyro": Observation(observations.AngularVelocity(ROBOT.imu), noise=0.2),
    "joint_pos": Observation(observations.joint_pos, noise=0.01),
    "joint_vel": Observation(observations.joint_vel, scale=0.05, noise=1.0),
    "last_action": Observation(observations.last_action, scale=PAPER_ACTION),
    "foot_contact": Observation(observations.Pressed(FEET, force=1.5)),
    "command": Observation(observations.CurrentCommand(VELOCITY)),
    "goal": Observation(observations.gripper_goal),
    "clock": Observation(observations.GaitClock(TROT)),
}

PRIVILEGED: dict[str, Term] = {
    "masses": observations.ModelValues("body_mass", (ROBOT.base, go2_d1.HAND)),
    "trunk_com": observations.ModelValues("body_ipos", (ROBOT.base,), vector=True),
    "friction": observations.ModelValues("geom_friction", ROBOT.feet),
    "leg_gains": observations.ModelValues("actuator_gainprm", go2_d1.LEGS),
    "linear_velocity": observations.LinearVelocity(ROBOT.base),
    "height": observations.stance_height,
    "foot_height": observations.Heights(ROBOT.foot_frames),
    "gripper_error": observations.GripperError(go2_d1.GRIPPER),
}

REWARDS = {
    # The paper's.
    "linear_tracking": Reward(rewards.LinearTracking(width=0.2, bounce=0.0), 2.0),
    "yaw_tracking": Reward(rewards.YawTracking(width=0.2, wobble=0.0), 0.5),
    "air_time": Reward(rewards.AirTimeAtTouchdown(FEET), 2.0),
    "foot_height": Reward(rewards.LowFeet(ROBOT.foot_frames[:2]), -1.0),
    "swing_force": Reward(rewards.SwingForce(TROT, FEET), -2.0),
    "stance_velocity": Reward(rewards.StanceVelocity(TROT), -2.0),
    "torque": Reward(rewards.Torque(go2_d1.LEGS), -2.5e-5),
    "joint_acceleration": Reward(rewards.SpeedChange(go2_d1.LEGS), -7.5e-7),
    "action_rate": Reward(rewards.ActionRate(PAPER_ACTION), -0.015),
    "foot_jerk": Reward(rewards.FootJerk(FEET), -2e-4),
    "foot_drag": Reward(rewards.FootDrag(FEET), -0.08),
    # Those that it leaves out, from the work that it builds on.
    "alive": Reward(rewards.alive, 1.0),
    "posture": Reward(rewards.NearPose(go2_d1.LEGS), 1.0),
    "gripper": Reward(rewards.GripperTracking(go2_d1.GRIPPER), 0.8),
    "vertical_speed": Reward(rewards.vertical_speed, -1.5),
    "roll": Reward(rewards.base_roll, -2.0),
    "tilt_rate": Reward(rewards.TiltRate(ROBOT.base, own_axes=True), -0.2),
    "height": Reward(rewards.HeightError(workspace.HEIGHT), -5.0),
    "hip_pose": Reward(rewards.Deviation(ROBOT.joints_like("hip")), -0.3),
    "collision": Reward(rewards.Collisions(BODY), -10.0),
    "joint_limits": Reward(rewards.JointLimits(share=1.0, joints=go2_d1.LEGS), -10.0),
    "work": Reward(rewards.NetPower(go2_d1.LEGS), -0.003),
    "torque_change": Reward(rewards.TorqueChange(go2_d1.LEGS), -1e-7),
    "foot_force": Reward(rewards.FootOverload(FEET, 120.0), -0.001),
}

RANDOMIZATION: dict[str, Event] = {
    "start_pose": events.Scatter(ROBOT.base, distance=0.5, yaw=math.pi / 2),
    "start_joints": events.ScatterJoints(share=0.2, offset=0.0, lift=0.05),
    "start_velocity": events.Shove(0.1, dofs=6),
    "terrain": events.PickTerrain(),
    "push": events.Every(3.0, 3.0, events.Shove(0.5)),
    "delay": events.ControlDelay(go2_d1.LEGS, SUBSTEPS, lasting=True),
    "friction": events.Randomize(
        "geom_friction", "_foot", 0.3, 3.0, operation="set", axes=(0,), shared=True
    ),
    "payload": events.Randomize("body_mass", ROBOT.base, 0.0, 2.5),
    "trunk_com": events.Randomize("body_ipos", ROBOT.base, -0.15, 0.15),
    "motor_strength": events.Randomize(
        "actuator_gainprm",
        "hip|thigh|calf|arm",
        0.7,
        1.3,
        operation="scale",
        axes=(0,),
        also={"actuator_biasprm": (1, 2)},
    ),
    "gripper_mass": events.Randomize("body_mass", go2_d1.HAND, 0.0, 0.3),
}


def scene(*props: Path, bumps: bool = True) -> mujoco.MjSpec:
    """The robot and `props` on the floor, with the contact settings that a grip needs."""
    spec = ROBOT.scene(*props)
    if bumps:
        add_bumps(spec, BUMP_HEIGHT)
    for pad in PADS:
        pad.add_to(spec)
    spec.stat.extent = 1.35
    for joint in go2_d1.LEGS:
        spec.actuator(joint).nsample = SUBSTEPS
    for joint in ROBOT.joints_like("calf"):
        spec.actuator(joint).forcerange = -CALF_TORQUE, CALF_TORQUE
    option, disable = spec.option, mujoco.mjtDisableBit
    option.timestep = TIMESTEP
    # An implicit step damps the arm after contacts are solved, which works a held object loose.
    option.integrator = mujoco.mjtIntegrator.mjINT_EULER
    option.cone, option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
    option.iterations, option.ls_iterations, option.tolerance = 15, 20, 1e-5
    option.jacobian = mujoco.mjtJacobian.mjJAC_DENSE
    option.disableflags |= int(disable.mjDSBL_ISLAND) | int(disable.mjDSBL_EULERDAMP)
    return spec


def at_rate(task: Task, rate: object) -> Task:
    """`policy_rate=200` is the paper's: the legs take every 4th action, the arm moves as before."""
    if rate not in (50, 200):
        raise ValueError(f"policy_rate must be 50 or 200, in Hz, not {rate!r}.")
    return replace(task, substeps=SUBSTEPS if rate == 50 else 1)


TASK = Task(
    scene=scene,
    substeps=SUBSTEPS,
    root=ROBOT.base,
    pose=ROBOT.pose,
    action=JointTargets(
        {joint: PAPER_ACTION * step for joint, step in PAPER_STEP.items()},
        period=ACTION_PERIOD,
    ),
    commands=COMMANDS,
    observations=FRAME,
    history=(History(tuple(FRAME), FRAMES),),
    critic_observations={
        **observations.without_noise(FRAME),
        **{name: Observation(term) for name, term in PRIVILEGED.items()},
    },
    rewards=REWARDS,
    terminations={
        "tilt": terminations.Tilted(ROBOT.base, round(math.degrees(0.8), 2)),
        "height": terminations.Sunk(0.1),
    },
    events={
        "arm": events.FollowGripper(
            Chain(go2_d1.ARM, go2_d1.GRIPPER),
            go2_d1.ARM_SPEEDS,
            floors=go2_d1.LEAST_ELBOW,
            unfolded=UNFOLDED,
        ),
        "fingers": events.FollowWidth(go2_d1.FINGERS, go2_d1.FINGER_SPEED),
        "endless_ground": events.FollowBase(),
    },
    randomization=RANDOMIZATION,
    presets=PRESETS,
    displays={"goal": Marker(goal_point), **{p.geom: Panel(p.taxels, 0.25, "N") for p in PADS}},
    options={"policy_rate": at_rate, "holding": holding, "skin": skins.GO2},
)

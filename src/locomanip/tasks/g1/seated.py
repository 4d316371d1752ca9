"""`G1Seated-v0`: sitting loose on a caster chair, the G1 tracks a velocity with its feet.

After "Stay Seated" (arXiv 2608.28090). The actor senses nothing of the chair.
"""

import mujoco

from locomanip import events, observations, rewards, terminations
from locomanip.core import Observation, Reward, Task
from locomanip.robots import g1, skins
from locomanip.robots.g1 import ROBOT
from locomanip.robots.humanoid import both
from locomanip.sensors import Contacts
from locomanip.tasks.g1 import chair
from locomanip.tasks.g1 import velocity as shared

PELVIS_HEIGHT = 0.55
POSE = ROBOT.posed({"hip_pitch": -1.4, "knee": 1.222, "ankle_pitch": 0.2})
POSTURE_TOLERANCE = {
    "hip_pitch": 0.5,
    "hip_roll": 0.4,
    "hip_yaw": 0.2,
    "knee": 0.6,
    "ankle_pitch": 0.35,
    "ankle_roll": 0.1,
    "waist_yaw": 0.3,
    "waist_roll": 0.08,
    "waist_pitch": 0.2,
    "shoulder_pitch": 0.5,
    "shoulder_roll": 0.2,
    "shoulder_yaw": 0.15,
    "elbow": 0.35,
    "wrist": 0.3,
}

SITTING = Contacts((ROBOT.base, *both("hip_roll_link")), against=chair.SEAT)
CASTERS = Contacts(chair.CASTERS, against="floor")
SOLES_ON_CHAIR = Contacts(g1.SOLE_GEOMS, against=chair.LEGS)
CHAIR_GEOMETRY = {
    "seat_height": events.Randomize("body_pos", chair.COLUMN, -0.02, 0.02, axes=(2,)),
    "caster_mount": events.Randomize("body_pos", "_caster", -0.015, 0.015, axes=(0, 1)),
}


def scene() -> mujoco.MjSpec:
    """The G1 just above the seat, under the paper's solver settings."""
    spec = shared.scene(chair.FILE)
    spec.body(ROBOT.base).pos[2] = PELVIS_HEIGHT
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.iterations = 15
    return spec


TASK = Task(
    scene=scene,
    substeps=shared.SUBSTEPS,
    root=ROBOT.base,
    pose=POSE,
    action=shared.ACTION,
    commands=shared.COMMANDS,
    observations=shared.OBSERVATIONS,
    critic_observations={
        **shared.CRITIC_OBSERVATIONS,
        "seat_pose": Observation(observations.RelativePose(chair.SEAT, ROBOT.base)),
        "seat_velocity": Observation(observations.RelativeVelocity(chair.SEAT, ROBOT.base)),
        "seat_gravity": Observation(observations.Gravity(chair.SEAT)),
        "caster_contact": Observation(observations.ContactFlags(CASTERS)),
        "caster_force": Observation(observations.ContactForces(CASTERS)),
        "seat_contact": Observation(observations.ContactFlags(SITTING)),
        "seat_force": Observation(observations.ContactForces(SITTING)),
        "sole_chair_contact": Observation(observations.ContactFlags(SOLES_ON_CHAIR)),
        "sole_chair_force": Observation(observations.ContactForces(SOLES_ON_CHAIR)),
    },
    rewards={
        **shared.REWARDS,
        "yaw_tracking": Reward(rewards.YawTracking(width=0.2), 2.0),
        "chair_upright": Reward(rewards.Upright(chair.SEAT), 1.0),
        "posture": Reward(rewards.Posture(POSTURE_TOLERANCE), 1.0),
        "seat_position": Reward(
            rewards.NearFrame(chair.SEAT, offset=(0.0, 0.0, 0.28), reach=(0.2, 0.2, 0.18)), 0.5
        ),
        "seat_contact": Reward(rewards.Touching(SITTING), 0.5),
        "foot_slip": Reward(rewards.FootSlip(ROBOT.foot_frames, shared.FEET), -0.25),
        "landing": Reward(rewards.Landing(shared.FEET), -1e-3),
    },
    terminations={
        **shared.TERMINATIONS,
        "chair_tilt": terminations.Tilted(chair.SEAT, shared.MAX_TILT_DEGREES),
        "off_seat": terminations.LostContact(SITTING, seconds=1.0),
    },
    events={
        "start_height": events.FollowHeight(
            chair.COLUMN, (chair.SEAT, ROBOT.base), nominal=chair.COLUMN_HEIGHT
        ),
    },
    randomization={
        **shared.RANDOMIZATION,
        "chair_pose": events.Scatter(chair.SEAT, distance=0.05),
        "seat_com": events.Randomize(
            "body_ipos", chair.SEAT, (-0.02, -0.02, -0.01), (0.02, 0.02, 0.01)
        ),
        **CHAIR_GEOMETRY,
        "seat_friction": events.Randomize(
            "geom_friction", chair.SEAT, 0.8, 1.4, operation="scale", axes=(0,)
        ),
        "caster_damping": events.Randomize("dof_damping", "_caster", 0.6, 1.4, operation="scale"),
        "swivel_damping": events.Randomize("dof_damping", "swivel", 1.4, 2.2, operation="scale"),
    },
    options={"skin": skins.G1},
)

"""The G1's recipes. docs/training.md gives the reasons for them."""

from dataclasses import replace

from locomanip.learning import PPO, ModelBased, Stage
from locomanip.learning.generic import SHAPED, SMALL_PPO
from locomanip.tasks.g1 import model_state

PAPER = Stage(PPO(), 983_040_000, {"rewards": {"foot_slip": None}})
"""The paper's best condition, SY+CC."""

_SMALL = SMALL_PPO.but(std=0.6, cut_at_commands=True)

_SEATED = Stage(
    _SMALL.but(
        std_by_joint={"waist|shoulder|elbow": 0.3, "wrist": 0.2},
        worlds=512,
        horizon=32,
        epochs=5,
        lam=0.92,
        kl=0.02,
        clip_value=True,
        entropy=0.003,
        curriculum_share=0.1,
    ),
    9_000_000,
    {
        "rewards": {
            "foot_slip": None,
            "linear_tracking": 5.0,
            "action_rate": -0.03,
            "foot_clearance": -0.5,
            "failure": -5.0,
        }
    },
)
_rolling = _SEATED.then(
    4_300_000,
    {"rewards": {"failure": ...}},
    worlds=256,
    epochs=4,
    entropy=0.005,
    cut_at_commands=False,
    curriculum_share=0.58,
)
_tracking = _SEATED.then(4_600_000)
# Falls come mostly from a sudden sideways command while the robot sits off centre. Shorter
# commands and more scattered starts make that common enough to learn from.
_staying = _tracking.then(
    1_900_000,
    {
        "rewards": {
            "linear_tracking": 6.0,
            "chair_upright": 4.0,
            "torso_upright": 1.5,
            "seat_contact": 1.0,
            "seat_position": 1.0,
            "failure": -15.0,
        },
        "commands": {"velocity": {"seconds": (1.5, 4.5)}},
    },
    entropy=0.004,
)
_settling = _staying.then(
    8_700_000,
    {
        "rewards": {"torso_upright": 5.0, "seat_contact": 1.5},
        "events": {"chair_pose": {"distance": 0.075}},
    },
    kl=0.019,
    entropy=0.0025,
    anneal=0.48,
)
_IMAGINED = Stage(ModelBased(), 2_100_000, model_state.CHANGES)
_polishing = _IMAGINED.then(6_000_000, model_rate=8e-4, anneal=1.0, tracking=(130.0, 130.0, 25.0))
_finishing = _IMAGINED.then(1_800_000, model_rate=8e-4, actor_rate=2e-4, anneal=0.19)

SEATED = {
    "quick": (_SEATED,),
    "reference": (_rolling, _tracking, _staying, _settling, _polishing, _finishing),
    "paper": (PAPER,),
    "model_based": (replace(_IMAGINED, init="G1Seated-v0"),),
}

# Without `striding` the robot only shuffles.
_stepping = Stage(
    _SMALL.but(
        std_by_joint={"waist|shoulder|elbow": 0.25, "wrist": 0.15, "hip_pitch|knee": 0.9},
        lam=0.8,
        kl=0.04,
        entropy=0.005,
        curriculum_share=0.69,
    ),
    2_900_000,
    {
        "rewards": {
            "foot_slip": None,
            "linear_tracking": 5.0,
            "striding": 5.0,
            "posture": 0.5,
            "action_rate": -0.01,
            "action_acceleration": -0.002,
            "foot_clearance": -0.5,
            "joint_acceleration": -5e-8,
            "angular_momentum": -0.005,
            "failure": -4.0,
        },
        "commands": {"velocity": {"seconds": (2.0, 5.0)}},
    },
)
_walking = _stepping.then(
    6_600_000,
    {
        "rewards": {
            "foot_slip": -0.1,
            "yaw_tracking": 4.0,
            "striding": 2.0,
            "posture": 1.5,
            "action_rate": -0.04,
            "action_acceleration": -0.01,
            "foot_clearance": -1.0,
            "joint_acceleration": -1.5e-7,
            "angular_momentum": ...,
            "failure": -6.0,
        }
    },
    worlds=512,
    kl=0.031,
    entropy=0.0024,
    anneal=0.38,
)
# Without `standing_still` it marches on the spot under a command of zero.
_resting = _walking.then(
    3_000_000,
    {"rewards": {"standing_still": 6.0}, "commands": {"velocity": {"standing": 0.35}}},
    critic_warmup=15,
    kl=0.04,
    entropy=0.002,
    anneal=0.3,
)
_closer = _resting.then(
    2_600_000,
    {
        "rewards": {
            "linear_tracking": 7.0,
            "yaw_tracking": 6.0,
            "close_tracking": 2.0,
            "close_yaw_tracking": 2.0,
            "striding": 3.0,
            "standing_still": 4.0,
            "failure": -12.0,
        },
        "commands": {"velocity": {"standing": 0.25, "seconds": (1.0, 3.0)}},
    },
    kl=0.023,
    entropy=0.00057,
    anneal=0.35,
)
_last = _closer.then(
    1_400_000,
    {
        "rewards": {"standing_still": 3.0},
        "commands": {"velocity": {"standing": 0.15, "seconds": (1.5, 4.0)}},
    },
    kl=0.011,
    entropy=0.00014,
    anneal=0.36,
)

WALK = {
    "quick": (_stepping, replace(_walking, steps=2_100_000)),
    "reference": (_stepping, _walking, replace(_resting, restart=True), _closer, _last),
    "paper": (PAPER,),
}

_SHAPED = SMALL_PPO.but(**SHAPED, cut_at_commands=True, kl=0.04)
_BRISK = {"commands": {"velocity": {"seconds": (2.0, 5.0)}}}

_paddling = Stage(_SHAPED.but(std=0.4, smoothness=0.02, entropy=0.002, lam=0.88), 2_000_000, _BRISK)
_steering = _paddling.then(3_000_000, worlds=384, kl=0.03, anneal=0.3)
SEATED_SHAPED = {"quick": (_paddling, _steering), "reference": (_paddling, _steering)}

_in_step = Stage(_SHAPED.but(lam=0.8), 1_200_000, _BRISK)
_following = _in_step.then(3_500_000, worlds=384, lam=0.85, kl=0.03, entropy=0.002, anneal=0.3)
_agile = _following.then(
    4_500_000,
    {
        "rewards": {
            "failure": -15.0,
            "linear_tracking": 9.0,
            "close_tracking": 3.0,
            "yaw_tracking": 6.0,
            "close_yaw_tracking": 3.0,
            "foot_force": -0.005,
        },
        "commands": {"velocity": {"seconds": (1.0, 4.0)}},
    },
    worlds=512,
    gamma=0.985,
    kl=0.035,
    entropy=0.006,
    anneal=0.15,
    smoothness=0.015,
    centring=0.002,
)
WALK_SHAPED = {"quick": (_in_step, _following), "reference": (_in_step, _following, _agile)}

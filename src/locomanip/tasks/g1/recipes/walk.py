"""For `G1Walk-v0`."""

from dataclasses import replace

from locomanip.learning import Stage
from locomanip.tasks.g1.recipes.shared import BRISK, PAPER, SMALL

# Without `striding` the robot only shuffles.
_stepping = Stage(
    SMALL.but(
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
        **BRISK,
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

# With no clock, a cost on hasty steps makes a new policy stand. So this one marches first.
_marching = Stage(
    SMALL.but(
        std_by_joint={
            "waist|shoulder|elbow": 0.25,
            "wrist": 0.15,
            "hip_yaw": 0.35,
            "hip_pitch|knee": 0.9,
        },
        lam=0.8,
        kl=0.04,
        entropy=0.005,
        smoothness=0.01,
        centring=0.005,
        curriculum_share=0.0,
    ),
    1_200_000,
    {
        "rewards": {
            "alive": 3.0,
            "failure": -2.0,
            "marching": 8.0,
            "striding": 3.0,
            "wide_tracking": 3.0,
            "wide_yaw_tracking": 2.0,
            "posture": 0.5,
            "keep_still": -0.3,
            "action_rate": -0.005,
            "action_acceleration": None,
            "foot_clearance": None,
            "foot_slip": None,
            "joint_acceleration": -5e-8,
            "angular_momentum": -0.005,
        },
        **BRISK,
        "events": {"delay": {}, "kp": {}, "kd": {}},
        "terminations": {"sunk": {}},
    },
)
_slowing = _marching.then(
    1_200_000,
    {
        "rewards": {
            "marching": 3.0,
            "striding": ...,
            "walking": 5.0,
            "hasty_steps": -0.5,
            "flight": -2.0,
            "wide_tracking": 4.0,
            "wide_yaw_tracking": 4.0,
            "standing_still": 2.0,
            "foot_force": -0.002,
            "failure": -4.0,
        }
    },
)
_strolling = _slowing.then(
    2_500_000,
    {
        "rewards": {
            "marching": ...,
            "failure": -6.0,
            "yaw_tracking": 4.0,
            "linear_tracking": 3.0,
            "posture": 1.0,
            "action_rate": -0.01,
            "standing_still": 4.0,
            "hasty_steps": -1.0,
        }
    },
    worlds=384,
    lam=0.85,
    kl=0.035,
    entropy=0.001,
    smoothness=0.02,
)
_heeding = _strolling.then(
    3_500_000,
    {
        "rewards": {
            "failure": -12.0,
            "wide_tracking": 6.0,
            "yaw_tracking": 6.0,
            "close_yaw_tracking": 1.5,
            "foot_force": -0.006,
            "action_rate": -0.02,
        },
        "commands": {"velocity": {"seconds": (1.5, 4.5)}},
    },
    worlds=512,
    kl=0.03,
    anneal=0.2,
)

WALK = {
    "quick": (_stepping, replace(_walking, steps=2_100_000)),
    "reference": (_stepping, _walking, replace(_resting, restart=True), _closer, _last),
    "robust": (_marching, _slowing, _strolling, _heeding),
    "paper": (PAPER,),
}

"""For `G1Walk-v0`."""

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
    2_100_000,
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
# It still marches on the spot under a command of zero, and needs more noise to find a way to stop.
_halting = _heeding.then(
    3_000_000,
    {
        "rewards": {
            "standing_still": 10.0,
            "keep_still": -1.5,
            "wide_tracking": 8.0,
            "close_tracking": 2.0,
        },
        "commands": {"velocity": {"standing": 0.3}},
    },
    worlds=384,
    kl=0.04,
    entropy=0.005,
    anneal=1.0,
    smoothness=0.01,
    centring=0.002,
)
_resting = _halting.then(
    4_500_000,
    {
        "rewards": {
            "failure": -20.0,
            "standing_still": 14.0,
            "keep_still": -1.0,
            "wide_tracking": 10.0,
            "close_tracking": 3.0,
            "yaw_tracking": 7.0,
            "close_yaw_tracking": 2.5,
        },
        "commands": {"velocity": {"standing": 0.2, "seconds": (1.0, 4.0)}},
    },
    worlds=512,
    gamma=0.985,
    kl=0.035,
    entropy=0.002,
    anneal=0.15,
)
_steadying = _resting.then(
    4_500_000,
    {
        "rewards": {
            "wide_yaw_tracking": 10.0,
            "yaw_tracking": 12.0,
            "close_yaw_tracking": 5.0,
            "wide_tracking": 12.0,
            "failure": -30.0,
            "foot_force": -0.02,
            "hasty_steps": -2.0,
            "flight": -5.0,
        },
        "commands": {"velocity": {"standing": 0.12}},
    },
    worlds=640,
    kl=0.03,
    entropy=0.001,
    anneal=0.1,
)
# At the soft end of the task's gains, it falls.
_soft = _steadying.then(
    3_500_000,
    {"rewards": {"height": -15.0, "failure": -40.0}, "events": {"kp": {"low": 0.65}}},
    worlds=512,
    anneal=0.15,
)

WALK = {
    "quick": (_stepping, _walking),
    "reference": (_marching, _slowing, _strolling, _heeding, _halting, _resting, _steadying, _soft),
    "paper": (PAPER,),
}

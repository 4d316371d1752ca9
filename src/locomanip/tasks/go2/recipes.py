"""The Go2's recipes. docs/training.md gives the reasons for them."""

from locomanip.learning import Stage
from locomanip.learning.generic import SHAPED, SHAPED_SAC, SMALL_PPO

POOLED = SMALL_PPO.but(
    variant="pooled",
    estimator=(128, 64),
    std_by_joint={"hip": 0.35},
    gamma=0.97,
    lam=0.8,
    cut_at_commands=True,
    epochs=3,
    estimator_epochs=1,
    estimator_minibatches=8,
    kl=0.04,
    entropy=0.008,
)

# With gait terms as light as the task's, a short run settles on standing still.
_trotting = Stage(
    POOLED.but(curriculum_term="linear_tracking"),
    1_200_000,
    {
        "rewards": {
            "height": 0.0,
            "lean_error": -10.0,
            "gripper_precision": 0.3,
            "linear_tracking": 3.0,
            "close_tracking": 1.0,
            "yaw_tracking": 1.0,
            "swing_force": -5.0,
            "low_swing": -25.0,
            "missed_stance": -2.0,
            "stance_velocity": -1.0,
            "restlessness": -0.5,
            "collision": -2.0,
            "joint_acceleration": -1.5e-7,
            "tilt_rate": -0.07,
            "vertical_speed": -0.7,
            "failure": -2.0,
        },
        "commands": {"velocity": {"standing": 0.1}},
        "critic_observations": {"needed_lean": 1.0},
        "max_episode_steps": 1000,
    },
)
_reaching = _trotting.then(
    700_000,
    {
        "rewards": {
            "lean_error": -15.0,
            "gripper_precision": 1.5,
            "close_tracking": 1.5,
            "yaw_tracking": 1.5,
            "close_yaw_tracking": 0.7,
            "swing_force": -4.0,
            "low_swing": -20.0,
            "stance_velocity": -1.5,
            "restlessness": -1.5,
            "joint_acceleration": -2.5e-7,
            "tilt_rate": -0.15,
            "vertical_speed": ...,
            "failure": -4.0,
        },
        "commands": {"velocity": {"standing": 0.25}},
    },
    lam=0.65,
    entropy=0.006,
)
_exploring = _reaching.then(800_000, lam=0.7, entropy=0.022)
_leaning = _exploring.then(
    1_700_000,
    {
        "rewards": {
            "alive": 3.0,
            "gripper_precision": 2.0,
            "linear_tracking": 2.0,
            "velocity_error": -3.0,
            "restlessness": -3.0,
            "action_acceleration": -0.01,
            "failure": -6.0,
        },
        "commands": {"velocity": {"seconds": (1.5, 3.5)}, "gripper": {"share": 0.3}},
    },
    curriculum_term=None,
    curriculum_share=0.0,
    worlds=384,
    epochs=4,
    lam=0.65,
    entropy=0.01,
)
_tracking = _leaning.then(
    2_300_000,
    {
        "rewards": {
            "alive": 4.0,
            "velocity_error": -8.0,
            "restlessness": -4.0,
            "action_acceleration": -0.015,
            "foot_force": -0.003,
            "failure": -10.0,
        },
        "commands": {"gripper": {"share": 0.25}},
    },
    worlds=512,
    lam=0.7,
)
_last = _tracking.then(
    8_300_000,
    {
        "rewards": {"failure": -12.0},
        "events": {"start_velocity": {"speed": 0.12}, "push": {"event": {"speed": 0.6}}},
    },
    worlds=1024,
    gamma=0.98,
    lam=0.75,
    kl=0.027,
    entropy=0.006,
    anneal=0.38,
)

ARM_TRACK = {
    "quick": (_trotting, _reaching, _exploring, _leaning),
    "reference": (_trotting, _reaching, _exploring, _leaning, _tracking, _last),
}

_stepping = Stage(
    POOLED.but(**SHAPED, std=0.3, std_by_joint={}, entropy=0.005),
    1_500_000,
    {"commands": {"velocity": {"standing": 0.1}}, "max_episode_steps": 1000},
)
_stooping = _stepping.then(
    1_500_000,
    {"commands": {"velocity": {"standing": 0.25}, "gripper": {"share": 0.25}}},
    worlds=384,
    lam=0.7,
    entropy=0.01,
    anneal=0.3,
)
_sure_footed = _stooping.then(
    2_400_000,
    {
        "rewards": {
            "failure": -15.0,
            "velocity_error": -7.0,
            "yaw_tracking": 2.5,
            "gripper_precision": 2.5,
        },
        "commands": {"velocity": {"seconds": (1.5, 3.5)}},
    },
    worlds=512,
    gamma=0.98,
    lam=0.8,
    kl=0.035,
    entropy=0.008,
    anneal=0.2,
    smoothness=0.015,
    centring=0.002,
)
_SHAPED = _stepping, _stooping, _sure_footed
ARM_TRACK_SHAPED = {"quick": _SHAPED, "reference": _SHAPED, "sac": SHAPED_SAC}

"""The H1-2's recipes. docs/training.md gives the reasons for them."""

from typing import Any

from locomanip.learning import PPO, Stage
from locomanip.learning.generic import SHAPED, SHAPED_SAC, SMALL_PPO
from locomanip.tasks.h1_2 import shaping
from locomanip.tasks.h1_2.force_stand import TASK

PAPER = Stage(
    PPO().but(
        variant="fame",
        actor=(512, 256, 256),
        critic=(512, 256, 256),
        action_scale=0.2,
        horizon=50,
        mirror_critic=True,
        curriculum_term="height",
    ),
    819_200_000,
)


def _shoves(speed: float) -> dict[str, Any]:
    """The pushes and the starting speed, in m/s. The task's are 0.5."""
    return {"start_velocity": {"speed": speed}, "push": {"event": {"speed": speed}}}


_STILL = Stage(
    SMALL_PPO.but(
        variant="fame",
        encoder=(64, 32),
        estimator=(128, 64),
        action_scale=0.2,
        std=0.15,
        std_by_joint={"ankle_pitch": 1.0, "ankle_roll": 0.4},
        lam=0.65,
        epochs=3,
        estimator_epochs=1,
        estimator_minibatches=12,
        clip_value=True,
        curriculum_share=0.0,
    ),
    3_000_000,
    {
        "rewards": {
            "joint_acceleration": -2.5e-7,
            "action_acceleration": -0.01,
            "no_fly": 2.0,
            "failure": -2.0,
            "hand_drift": 3.0,
            "foot_drift": -1.0,
            "imbalance": -10.0,
        },
        "critic_observations": dict.fromkeys(shaping.critic_extras(TASK), 1.0),
        "terminations": {"toppling": {"limit": 0.35}},
    },
)
_QUICK = _STILL.but({"events": _shoves(0.15)})

# A robot that has learned to stand never learns to step. So this one marches first, with most
# costs of moving cut to a fraction, and then learns to keep still unless it has to step.
_marching = _STILL.then(
    1_800_000,
    {
        "rewards": {
            "joint_acceleration": -2e-8,
            "action_acceleration": -0.001,
            "action_rate": -0.002,
            "no_fly": 3.0,
            "stand_still": -0.01,
            "slip": -0.3,
            "joint_speed": -5e-4,
            "feet_flat": -1.0,
            "vertical_speed": -1.0,
            "target_tracking": -0.01,
            "tilt": -10.0,
            "torque_limits": -0.01,
            "soft_landing": -5e-5,
            "contact_force": -1e-4,
            "hand_drift": 1.0,
            "foot_drift": -0.01,
            "marching": 4.0,
            "missed_step": -2.0,
        },
        "events": _shoves(0.3),
        "terminations": {"toppling": {"limit": 0.45}},
    },
    std=0.3,
    std_by_joint={"hip_pitch": 0.5, "knee": 0.7, "ankle_pitch": 0.8},
    lam=0.75,
    kl=0.04,
    clip_value=False,
    entropy=0.006,
)
_stopping = _STILL.then(
    1_200_000,
    {"rewards": {"no_fly": 6.0, "failure": -4.0}, "terminations": {"toppling": {"limit": 0.55}}},
    lam=0.75,
    clip_value=False,
    entropy=0.002,
)
_standing = _stopping.then(
    1_300_000,
    {
        "rewards": {"no_fly": 7.0, "stand_still": -2.0, "hand_drift": 4.0, "foot_drift": -3.0},
        "commands": {"pose": {"seconds": (1.0, 4.0)}},
    },
)
_steadying = _standing.then(
    1_400_000,
    {
        "rewards": {"stand_still": -3.0, "hip_pose": -1.0, "hand_drift": 5.0, "foot_drift": -6.0},
        "events": _shoves(0.3),
    },
    worlds=384,
    lam=0.7,
    entropy=0.001,
)
_bearing = _steadying.then(
    3_600_000,
    {
        "rewards": {"hand_drift": 6.0, "foot_drift": -9.0, "imbalance": -6.0, "failure": -6.0},
        "commands": {"force": {"chance": 0.012}},
    },
    worlds=512,
    kl=0.027,
    entropy=0.0014,
    anneal=0.71,
)

STAND = {
    "quick": (_QUICK,),
    "reference": (_marching, _stopping, _standing, _steadying, _bearing),
    "paper": (PAPER,),
}
KITCHEN = {"quick": (_STILL,), "paper": (PAPER,)}
"""Their reference is that of the standing task."""

_on_the_spot = Stage(
    _STILL.learner.but(
        **SHAPED, std=0.4, std_by_joint={}, lam=0.75, kl=0.04, clip_value=False, entropy=0.005
    ),
    1_200_000,
    {
        "rewards": {
            "marching": 5.0,
            "stand_still": 0.0,
            "foot_drift": 0.0,
            "hand_drift": 1.0,
            "joint_acceleration": -2e-8,
            "action_rate": -0.03,
            "alive": 6.0,
        },
        "events": _shoves(0.3),
        "terminations": {"toppling": {"limit": 0.45}},
    },
)
_halting = _on_the_spot.then(
    1_400_000,
    {
        "rewards": dict.fromkeys(_on_the_spot.changes["rewards"], ...),
        "events": ...,
        "terminations": {"toppling": {"limit": 0.55}},
    },
    entropy=0.002,
)
_posing = _halting.then(
    1_800_000,
    {"terminations": ..., "commands": {"pose": {"seconds": (1.0, 4.0)}}},
    worlds=384,
    kl=0.03,
    anneal=0.3,
)
_catching = _posing.then(
    4_000_000,
    {
        "rewards": {"failure": -12.0, "hand_drift": 5.0},
        "events": {"push": {"low": 2.5, "high": 2.5}},
        "commands": {"force": {"chance": 0.012}},
    },
    worlds=512,
    lam=0.85,
    kl=0.035,
    entropy=0.004,
    anneal=0.2,
    smoothness=0.015,
    centring=0.002,
)
STAND_SHAPED = {
    "quick": (_on_the_spot, _halting, _posing),
    "reference": (_on_the_spot, _halting, _posing, _catching),
    "sac": SHAPED_SAC,
}

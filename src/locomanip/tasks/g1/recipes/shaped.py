"""For the two shaped tasks."""

from locomanip.learning import Stage
from locomanip.learning.generic import SHAPED, SHAPED_SAC, SMALL_PPO
from locomanip.tasks.g1.recipes.shared import BRISK

_SHAPED = SMALL_PPO.but(**SHAPED, cut_at_commands=True, kl=0.04)

_paddling = Stage(_SHAPED.but(std=0.4, smoothness=0.02, entropy=0.002, lam=0.88), 2_000_000, BRISK)
_steering = _paddling.then(3_000_000, worlds=384, kl=0.03, anneal=0.3)
_upright = _steering.then(
    3_000_000,
    {
        "rewards": {
            "failure": -20.0,
            "linear_tracking": 8.0,
            "yaw_tracking": 4.0,
            "close_yaw_tracking": 1.5,
            "torso_upright": 5.0,
            "chair_upright": 4.0,
            "seat_position": 2.0,
            "seat_contact": 2.0,
        },
        "commands": {"velocity": {"seconds": (1.5, 4.5)}},
    },
    worlds=512,
    gamma=0.985,
    lam=0.9,
    kl=0.035,
    entropy=0.001,
    anneal=0.2,
    centring=0.003,
)
SEATED_SHAPED = {
    "quick": (_paddling, _steering),
    "reference": (_paddling, _steering, _upright),
    "sac": SHAPED_SAC,
}

_in_step = Stage(_SHAPED.but(lam=0.8, std=0.4, std_by_joint={"waist": 0.25}), 1_000_000, BRISK)
_following = _in_step.then(
    4_500_000,
    {
        "rewards": {
            "failure": -12.0,
            "linear_tracking": 9.0,
            "close_tracking": 3.0,
            "yaw_tracking": 5.0,
            "close_yaw_tracking": 2.0,
            "foot_force": -0.005,
        },
        "commands": {"velocity": {"seconds": (1.5, 4.0)}},
    },
    worlds=320,
    gamma=0.985,
    lam=0.85,
    anneal=0.15,
    smoothness=0.02,
    centring=0.003,
)
# By now it walks in a crouch, from which it falls if its motors are soft.
_tall = _following.then(
    9_000_000,
    {
        "rewards": {
            "failure": -30.0,
            "height": -15.0,
            "yaw_tracking": 8.0,
            "close_yaw_tracking": 4.0,
            "foot_force": -0.012,
            "linear_tracking": 10.0,
        },
        "events": {"kp": {"low": 0.6, "high": 1.2}},
        "terminations": {"sunk": {"height": 0.56}},
    },
    worlds=640,
    gamma=0.99,
    lam=0.88,
    kl=0.035,
    entropy=0.005,
    anneal=0.12,
    smoothness=0.015,
    centring=0.002,
)
WALK_SHAPED = {
    "quick": (_in_step, _following),
    "reference": (_in_step, _following, _tall),
    "sac": SHAPED_SAC,
}

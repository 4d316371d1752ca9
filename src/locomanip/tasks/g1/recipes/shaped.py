"""For the two shaped tasks."""

from locomanip.learning import Stage
from locomanip.learning.generic import SHAPED, SMALL_PPO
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
SEATED_SHAPED = {"quick": (_paddling, _steering), "reference": (_paddling, _steering, _upright)}

_in_step = Stage(_SHAPED.but(lam=0.8), 1_200_000, BRISK)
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

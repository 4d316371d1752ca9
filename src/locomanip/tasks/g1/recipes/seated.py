"""For `G1Seated-v0`."""

from dataclasses import replace

from locomanip.learning import ModelBased, Stage
from locomanip.tasks.g1 import model_state
from locomanip.tasks.g1.recipes.shared import PAPER, SMALL

_SEATED = Stage(
    SMALL.but(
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

"""The recipes of the controller and of the planners. docs/training.md gives their reasons."""

from locomanip.learning import Diffusion, Recipe, Stage
from locomanip.learning.generic import SMALL_PLANNER
from locomanip.tasks.go2.recipes import POOLED

# The legs and the reflex learn in turn, since the touch reward is noisy enough to make legs drift.
_TACTILE = POOLED.but(
    variant="tactile",
    symmetry="none",
    new_std=True,
    worlds=512,
    cut_at_commands=False,
    entropy=0.0,
    anneal=0.2,
)
_SHARED = {
    "critic_observations": {"needed_lean": 1.0, "from_stance": 1.0},
    "max_episode_steps": 1000,
}
_LEG_REWARDS = {
    "alive": 4.0,
    "height": 0.0,
    "lean_error": -40.0,
    "roll": -8.0,
    "wandering": -25.0,  # Without it, the robot shuffles closer rather than lean.
    "gripper_precision": 4.0,
    "close_tracking": 1.5,
    "linear_tracking": 2.0,
    "velocity_error": -8.0,
    "yaw_tracking": 1.5,
    "close_yaw_tracking": 0.7,
    "low_swing": -20.0,
    "missed_stance": -2.0,
    "restlessness": -6.0,
    "collision": -2.0,
    "swing_force": -4.0,
    "stance_velocity": -1.5,
    "joint_acceleration": -2.5e-07,
    "tilt_rate": -0.15,
    "action_acceleration": -0.015,
    "foot_force": -0.003,
    "gripper_steadiness": 2.0,
    "position_tracking": 1.2,
    "base_stable": -0.4,
    "smooth": -2.0,
    "failure": -2.0,
}
_REFLEX_REWARDS = {"touch_tracking": 2.0, "touch_precision": 6.0, "gripper_precision": 3.0}

_legs = Stage(
    _TACTILE.but(
        frozen="reflex",
        critic_warmup=20,
        std=0.09,
        std_by_joint={"shift|rotation|width": 0.02},
        gamma=0.98,
        kl=0.02,
    ),
    2_800_000,
    {"rewards": _LEG_REWARDS, **_SHARED},
    init="Go2ArmTrack-v0",
)
_reflex = Stage(
    _TACTILE.but(
        frozen="legs",
        critic_warmup=6,
        std=0.02,
        std_by_joint={"shift|rotation": 0.4, "width": 1.2},
        gamma=0.9,
        lam=0.9,
        kl=0.03,
        curriculum_share=0.0,
    ),
    1_200_000,
    {"rewards": _REFLEX_REWARDS, **_SHARED},
    restart=True,
)
TRACK = dict.fromkeys(("quick", "reference"), (_legs, _reflex))


def _planners(demonstrations: int, steps: int) -> dict[str, Recipe]:
    small = (Stage(SMALL_PLANNER.but(demonstrations=demonstrations), steps),)
    paper = (Stage(Diffusion().but(demonstrations=demonstrations), 50 * steps),)
    return {"quick": small, "reference": small, "paper": paper}


SHORT, LONG, LONGEST = _planners(200, 2000), _planners(200, 4000), _planners(400, 8000)

"""`H12ForceStandShaped-v0`: the standing H1-2, paid to keep its hands still and to catch itself."""

from dataclasses import replace

from locomanip import events, rewards
from locomanip.actions import JointTargets
from locomanip.core import Reward
from locomanip.core.names import by_pattern
from locomanip.robots import h1_2
from locomanip.tasks.h1_2 import force_stand, shaping
from locomanip.tasks.h1_2.standing import SUBSTEPS

RANGES = {
    "hip_yaw": 0.2,
    "hip_pitch": 0.6,
    "hip_roll": 0.35,
    "knee": 0.7,
    "ankle_pitch": 1.0,
    "ankle_roll": 0.3,
}
"""What an action of 1 means, in rad."""

_PARENT = force_stand.TASK
_WEIGHTS = {
    "height": 3.0,
    "vertical_speed": -1.5,
    "tilt_rate": -0.1,
    "tilt": -8.0,
    "stand_still": -1.0,
    "hip_pose": -0.5,
    "ankle_pose": -0.5,
    "joint_acceleration": -2e-7,
    "foot_spacing": -1.0,
    "feet_parallel": -2.5,
    "slip": -0.5,
    "contact_force": -2.5e-4,
}
"""Of the paper's rewards, those that stay."""
_ADDED = {"hand_drift": 4.0, "foot_drift": -2.0, "imbalance": -8.0, "missed_step": -3.0}
REWARDS = {
    "alive": Reward(rewards.alive, 12.0),
    "failure": Reward(rewards.failure, -2.0),
    **{name: _PARENT.rewards[name]._replace(weight=own) for name, own in _WEIGHTS.items()},
    **{name: Reward(shaping.REWARDS[name], own) for name, own in _ADDED.items()},
    "action_rate": Reward(rewards.ActionRate(), -0.08),
}

TASK = replace(
    _PARENT,
    action=JointTargets(by_pattern(RANGES, h1_2.LEGS)),
    critic_observations={**_PARENT.critic_observations, **shaping.critic_extras(_PARENT)},
    rewards=REWARDS,
    terminations={**_PARENT.terminations, "toppling": shaping.toppling(0.7)},
    randomization={
        **_PARENT.randomization,
        "delay": events.ControlDelay(h1_2.LEGS, SUBSTEPS, lasting=True),
        "leg_kp": events.stiffness("hip|knee|ankle", 0.85, 1.1, shared=True),
    },
)

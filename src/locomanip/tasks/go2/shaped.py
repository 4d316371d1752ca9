"""`Go2ArmTrackShaped-v0`: the Go2 with its arm, paid more for a trot and for the right lean."""

from dataclasses import replace

from locomanip import events, rewards
from locomanip.actions import JointTargets
from locomanip.core import Reward
from locomanip.core.names import by_pattern
from locomanip.robots import go2_d1
from locomanip.tasks.go2 import arm_track, shaping

RANGES = {"hip": 0.45, "thigh": 0.55, "calf": 0.9}
"""What an action of 1 means, in rad."""

_PARENT = arm_track.TASK
_WEIGHTS = {
    "alive": 13.0,
    "linear_tracking": 3.0,
    "yaw_tracking": 1.5,
    "swing_force": -4.0,
    "stance_velocity": -1.0,
    "joint_acceleration": -1.5e-7,
    "foot_drag": -0.08,
    "posture": 1.0,
    "gripper": 0.8,
    "vertical_speed": -0.7,
    "roll": -2.0,
    "tilt_rate": -0.07,
    "hip_pose": -0.3,
    "collision": -2.0,
    "work": -0.003,
    "foot_force": -0.002,
}
"""Of the parent's rewards, those that stay."""
_ADDED = {
    "close_tracking": 1.5,
    "close_yaw_tracking": 0.7,
    "velocity_error": -3.0,
    "lean_error": -15.0,
    "gripper_precision": 2.0,
    "low_swing": -20.0,
    "missed_stance": -2.0,
    "restlessness": -2.0,
}
REWARDS = {
    "failure": Reward(rewards.failure, -2.0),
    **{name: _PARENT.rewards[name]._replace(weight=own) for name, own in _WEIGHTS.items()},
    **{name: Reward(shaping.REWARDS[name], own) for name, own in _ADDED.items()},
    "action_rate": Reward(rewards.ActionRate(), -0.06),
}

TASK = replace(
    _PARENT,
    action=JointTargets(by_pattern(RANGES, go2_d1.LEGS), period=arm_track.ACTION_PERIOD),
    critic_observations={**_PARENT.critic_observations, **shaping.CRITIC_EXTRAS},
    rewards=REWARDS,
    randomization={
        **_PARENT.randomization,
        "leg_kp": events.stiffness("hip|thigh|calf", 0.85, 1.1, shared=True),
    },
)

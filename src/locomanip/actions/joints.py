"""Targets for the joints' servos."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from locomanip.core import Array, Slots, State
from locomanip.core.frozen import freeze_fields
from locomanip.sensors.joints import encoder_bias, joint_index, joint_slots
from locomanip.sensors.servos import rest_at_pose, servos, set_targets


@dataclass(frozen=True, eq=False)
class JointTargets:
    """Position actuators aim at `pose + scale * action`, as the joint encoders measure it.

    The other joints of the pose that have one hold their default angles.
    """

    scale: Mapping[str, float]
    """The joints to drive, in the action's order, and the radians that an action of 1 means."""
    name: str = "joint_targets"
    period: float | None = None
    """Seconds for which the motors hold a target. The actions in between do not reach them."""

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __call__(self, state: State) -> None:
        self.apply(state, state.action)

    def apply(self, state: State, action: Array) -> None:
        """The same for values that come from elsewhere, such as a controller."""
        joints, columns, scale = state.constant(self, lambda: self._look_up(state))
        neutral = (state.pose - encoder_bias(state))[:, columns]
        due = None if self.period is None else state.on_beat(self.period)
        set_targets(state, joints, neutral + scale * action, due)

    def start(self, state: State, mask: Array) -> None:
        """At a reset."""
        rest_at_pose(state, mask, tuple(self.scale))

    def slots(self, state: State) -> Slots:
        """One slot per joint."""
        slots = joint_slots(state, self.scale)
        if not (slots.signs and slots.twins):
            return slots
        own = np.array([*self.scale.values()])
        twins = np.array([self.scale.get(twin or "", np.nan) for twin in slots.twins])
        if (abs(abs(own) - abs(twins)) > 1e-6).any():
            return Slots(slots.names, obstacle="twin joints have different scales.")
        signs = np.where(own * twins < 0, -1, 1) * slots.signs
        return Slots(slots.names, tuple(signs.tolist()), slots.twins)

    def metadata(self, state: State) -> dict[str, Any]:
        """With these, torque = clip(kp (offset + scale action - q) - kd dq, torque_limit)."""
        own = servos(state, tuple(self.scale))
        torques, targets = [s.torque_range for s in own], [s.target_range for s in own]
        lopsided, clamped = any(-low != high for low, high in torques), np.isfinite(targets).any()
        return {
            "joints": list(self.scale),
            "offset": [state.task.pose[joint] for joint in self.scale],
            "scale": list(self.scale.values()),
            "kp": [servo.kp for servo in own],
            "kd": [servo.kd for servo in own],
            "torque_limit": [min(-low, high) for low, high in torques],
            **({"torque_range": [*map(list, torques)]} if lopsided else {}),
            **({"target_range": [*map(list, targets)]} if clamped else {}),
        }

    def _look_up(self, state: State) -> tuple[tuple[str, ...], Any, Array]:
        joints, scale = tuple(self.scale), tuple(self.scale.values())
        return joints, joint_index(state, joints), state.array(scale)

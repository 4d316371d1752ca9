"""Ways to turn a policy's action into MuJoCo's controls."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from locomanip.core import Array, Slots, State
from locomanip.core.frozen import freeze_fields
from locomanip.sensors.joints import actuator_index, encoder_bias, joint_index, joint_slots


@dataclass(frozen=True, eq=False)
class JointTargets:
    """Position actuators aim at `pose + scale * action`, as the joint encoders measure it.

    Each joint's actuator has the joint's name.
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
        actuators, joints, scale = state.constant(self, lambda: self._look_up(state))
        neutral = (state.pose - encoder_bias(state))[:, joints]
        targets = neutral + scale * action
        if self.period is None:
            state.data("ctrl")[:, actuators] = targets
        else:
            state.put(state.data("ctrl"), state.on_beat(self.period), targets, actuators)

    def slots(self, state: State) -> Slots:
        """One slot per joint."""
        return joint_slots(state, self.scale)

    def metadata(self, state: State) -> dict[str, Any]:
        """With these, torque = clip(kp (offset + scale action - q) - kd dq, torque_limit)."""
        actuators = [state.model.actuator(joint) for joint in self.scale]
        return {
            "joints": list(self.scale),
            "offset": [state.task.pose[joint] for joint in self.scale],
            "scale": list(self.scale.values()),
            "kp": [float(actuator.gainprm[0]) for actuator in actuators],
            "kd": [float(-actuator.biasprm[2]) for actuator in actuators],
            "torque_limit": [float(actuator.forcerange[1]) for actuator in actuators],
        }

    def _look_up(self, state: State) -> tuple[Any, Any, Array]:
        joints, scale = tuple(self.scale), tuple(self.scale.values())
        return actuator_index(state, joints), joint_index(state, joints), state.array(scale)

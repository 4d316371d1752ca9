"""What the robot knows of its joints, its last action and its orders."""

from dataclasses import dataclass

from locomanip.core import Array, Slots, State, with_slots
from locomanip.sensors.joints import encoder_bias, joint_slots


@with_slots(joint_slots)
def joint_pos(state: State) -> Array:
    """Joint angles as the encoders read them, minus the default pose, in rad."""
    return state.joint_pos - state.pose + encoder_bias(state)


@with_slots(joint_slots)
def joint_vel(state: State) -> Array:
    """Joint speeds, in rad/s."""
    return state.joint_vel


@with_slots(lambda state: state.task.action.slots(state))
def last_action(state: State) -> Array:
    """The last action, clipped to [-1, 1]; zero at an episode's start."""
    return state.action


@dataclass(frozen=True)
class CurrentCommand:
    """The command to follow."""

    name: str

    def __call__(self, state: State) -> Array:
        return state.commands[self.name]

    def slots(self, state: State) -> Slots:
        """Those of the command."""
        return state.task.commands[self.name].slots(state)

"""What the robot knows of its joints, its last action and its orders."""

from dataclasses import dataclass

from locomanip.core import SCALAR, Array, Slots, State, with_slots
from locomanip.sensors.joints import angle_slots, encoder_bias, joint_index, joint_slots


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
class JointAngles:
    """Some joints' absolute angles as the encoders read them, in rad."""

    joints: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return (state.joint_pos + encoder_bias(state))[:, joint_index(state, self.joints)]

    def slots(self, state: State) -> Slots:
        """One per joint."""
        return angle_slots(state, self.joints)


@dataclass(frozen=True)
class Constant:
    """An order that never changes."""

    values: tuple[float, ...]
    slots: Slots = SCALAR

    def __call__(self, state: State) -> Array:
        return state.physics.zeros(1) + state.array(self.values)


@dataclass(frozen=True)
class CurrentCommand:
    """The command to follow."""

    name: str

    def __call__(self, state: State) -> Array:
        return state.commands[self.name]

    def slots(self, state: State) -> Slots:
        """Those of the command."""
        return state.task.commands[self.name].slots(state)

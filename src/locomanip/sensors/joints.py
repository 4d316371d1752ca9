"""What the robot's joints report."""

from collections.abc import Iterable

from locomanip.core import AXIAL, Array, Sensor, Slots, State
from locomanip.core.slots import twin


def encoder_bias(state: State) -> Array:
    """(worlds, joints): what each encoder reads too much in this episode, in rad."""
    return state.memory("encoder bias", len(state.task.pose))


def joint_torque(state: State, *, substeps: bool = False) -> Array:
    """(worlds, joints): the motors' torques, in N m."""
    sensor = Sensor("actuatorfrc", tuple(state.task.pose), types=("actuator",), size=1)
    return state.read(sensor, substeps=substeps)[..., 0]


def joint_slots(state: State, joints: Iterable[str] | None = None) -> Slots:
    """One slot per hinge. Its sign in the mirror follows from its axis and its twin's."""
    names, joint = tuple(joints or state.task.pose), state.model.joint
    if any(twin(name) not in state.task.pose for name in names):
        return Slots(names)
    signs = (round(joint(name).axis * AXIAL.signs @ joint(twin(name)).axis) for name in names)
    return Slots(names, tuple(signs))

"""What was drawn for this episode's model. Only a critic should see it."""

from dataclasses import dataclass

from locomanip.core import SCALAR, VECTOR, Array, Slots, State
from locomanip.core.names import kind_of, rows_of
from locomanip.sensors.joints import joint_slots


@dataclass(frozen=True)
class ModelValues:
    """This episode's values of a model field."""

    field: str
    names: tuple[str, ...]
    """Of bodies, geoms, joints or actuators."""
    vector: bool = False
    """Whether to read x, y and z of each, rather than its first value."""

    def __call__(self, state: State) -> Array:
        rows = state.constant(self, lambda: state.index(self._rows(state)))
        values = state.field(self.field)[:, rows].reshape(state.num_worlds, len(self.names), -1)
        return values[..., : 3 if self.vector else 1]

    def slots(self, state: State) -> Slots:
        """One or three for each name."""
        slots = (VECTOR if self.vector else SCALAR).per(self.names)
        if self.vector or not set(self.names) <= set(state.task.pose):
            return slots
        joints = joint_slots(state, self.names)  # A servo that has its joint's name mirrors as it.
        return Slots(slots.names, slots.signs, joints.twins, joints.obstacle)

    def _rows(self, state: State) -> list[int]:
        element = getattr(state.model, kind_of(self.field))
        return [rows_of(state.model, self.field, element(name).id)[0] for name in self.names]

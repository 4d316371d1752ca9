"""What was drawn for this episode's model. Only a critic should see it."""

from dataclasses import dataclass

from locomanip.core import SCALAR, VECTOR, Array, Slots, State


@dataclass(frozen=True)
class ModelValues:
    """This episode's values of a model field."""

    field: str
    names: tuple[str, ...]
    """Of bodies, geoms or actuators."""
    vector: bool = False
    """Whether to read x, y and z of each, rather than its first value."""

    def __call__(self, state: State) -> Array:
        element = getattr(state.model, self.field.split("_")[0])
        rows = state.constant(self, lambda: state.index([element(n).id for n in self.names]))
        values = state.field(self.field)[:, rows].reshape(state.num_worlds, len(self.names), -1)
        return values[..., : 3 if self.vector else 1]

    def slots(self, state: State) -> Slots:
        """One or three for each name."""
        return (VECTOR if self.vector else SCALAR).per(self.names)

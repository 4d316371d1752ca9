"""Drawing each episode's model around the nominal one."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from locomanip.core import Array, State
from locomanip.core.frozen import freeze_fields
from locomanip.core.names import find, kind_of, rows_of

_OPERATIONS = {
    "add": lambda old, draw: old + draw,
    "scale": lambda old, draw: old * draw,
    "set": lambda old, draw: draw,
}


@dataclass(frozen=True, eq=False)
class Randomize:
    """Draw part of a model field uniformly at each reset.

    Example: `Randomize("geom_friction", "sole", 0.3, 1.2, operation="set", axes=(0,))`.
    """

    field: str
    """A field of `MjModel`."""
    pattern: str
    """Found in the names of the bodies, geoms, joints or actuators to change."""
    low: float | tuple[float, ...]
    """One bound for all `axes`, or one each."""
    high: float | tuple[float, ...]
    _: KW_ONLY
    operation: Literal["add", "scale", "set"] = "add"
    axes: tuple[int, ...] | None = None
    """Which of each element's values to change; all by default."""
    shared: bool = False
    """Whether all the elements get the same draw."""
    also: Mapping[str, tuple[int, ...]] | None = None
    """Other fields of the same elements, with their axes, that follow a single axis's draw."""
    when = "model"

    def __post_init__(self) -> None:
        freeze_fields(self)
        if self.operation not in _OPERATIONS:
            raise ValueError(f"operation must be in {list(_OPERATIONS)}, not {self.operation!r}.")

    def __call__(self, state: State, mask: Array) -> None:
        owners, axes = state.constant(self, lambda: self._look_up(state))
        draws = state.uniform(0.0, 1.0, (max(owners.values()) + 1) * len(axes))
        draws = draws.reshape(state.num_worlds, -1, len(axes))[:, list(owners.values())]
        low, high = np.asarray(self.low), np.asarray(self.high)
        draws = (low + (high - low) * draws)[mask]
        for name, columns in {self.field: axes, **(self.also or {})}.items():
            field, index = _rows(state, name), np.ix_(mask, list(owners), columns)
            field[index] = _OPERATIONS[self.operation](field[index], draws)

    def _look_up(self, state: State) -> tuple[dict[int, int], list[int]]:
        """The rows to change, each with the number of its draw. A joint's dofs share one."""
        width = _rows(state, self.field).shape[2]
        if not all(-width <= axis < width for axis in self.axes or ()):
            raise ValueError(f"{self.field} has {width} values each, so no axes {self.axes}.")
        owners = {
            row: 0 if self.shared else number
            for number, element in enumerate(find(state.model, kind_of(self.field), self.pattern))
            for row in rows_of(state.model, self.field, element)
        }
        return owners, list(self.axes or range(width))


def stiffness(pattern: str, low: float, high: float, *, shared: bool = False) -> Randomize:
    """Scale the kp of these position actuators."""
    also = {"actuator_biasprm": (1,)}
    return Randomize(
        "actuator_gainprm",
        pattern,
        low,
        high,
        operation="scale",
        axes=(0,),
        shared=shared,
        also=also,
    )


def damping(pattern: str, low: float, high: float, *, shared: bool = False) -> Randomize:
    """Scale their kd."""
    return Randomize(
        "actuator_biasprm", pattern, low, high, operation="scale", axes=(2,), shared=shared
    )


def _rows(state: State, name: str) -> Array:
    """The field as (worlds, elements, values)."""
    field = state.field(name)
    return field.reshape(*field.shape[:2], -1)

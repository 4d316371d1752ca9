"""Contact between named parts of the scene."""

from dataclasses import dataclass
from functools import cached_property

from locomanip.core import Array, Sensor, State

FOUND, FORCE, TORQUE, POSITION = 0b1, 0b10, 0b100, 0b10000
"""Fields of MuJoCo's contact sensor."""
STRONGEST, NET = 2, 3
"""Its ways to reduce many contacts to one."""


@dataclass(frozen=True)
class Contacts:
    """The contacts that each of `parts` makes with one thing."""

    parts: tuple[str, ...]
    """Geoms, or else bodies."""
    against: str | None = None
    """A geom, or else a body with everything below it. By default, anything."""

    def __post_init__(self) -> None:
        parts = (self.parts,) if isinstance(self.parts, str) else tuple(self.parts)
        object.__setattr__(self, "parts", parts)

    @cached_property
    def _sensor(self) -> Sensor:
        types = ("geom", "body"), ("geom", "xbody")
        return Sensor("contact", self.parts, self.against, *types, 4, (FOUND | FORCE, NET, 1))

    def touching(self, state: State) -> Array:
        """(worlds, parts): whether each part touched in the last physics substep."""
        return state.read(self._sensor)[..., 0] > 0

    def touched(self, state: State) -> Array:
        """(worlds, parts): whether each part touched in any substep of this step."""
        return state.read(self._sensor, substeps=True)[..., 0].any(1)

    def force(self, state: State, *, substeps: bool = False) -> Array:
        """(worlds, parts, 3): the net force on each part in world axes, in N."""
        return -state.read(self._sensor, substeps=substeps)[..., 1:]

    def phase(self, state: State) -> Array:
        """(worlds, parts): n after n whole steps apart, and -n after n steps in touch."""
        return state.memory(self, len(self.parts), update=self._count)

    def _count(self, state: State, phase: Array) -> Array:
        direction = 1 - 2 * self.touched(state)
        return phase * (phase * direction > 0) + direction

"""Random forces for the world to apply to the robot."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from locomanip.core import VECTOR, Array, Slots, State

FORCE = "force"
"""The name under which tasks hold this command."""
MAX_FORCE = 10_000.0
"""In N, along any axis."""


@dataclass(frozen=True)
class ForceCommand:
    """A force per body, in N and world axes: any direction alike, and a uniform size."""

    bodies: tuple[str, ...]
    _: KW_ONLY
    limit: float = 30.0
    chance: float = 0.004
    """That a step draws all the forces anew."""

    def __call__(self, state: State) -> Array:
        forces = state.memory((ForceCommand, state.term), 3 * len(self.bodies))
        redraw = (state.uniform(0.0, 1.0)[:, 0] < self.chance) | (state.steps == 0)
        if state.any(redraw):
            state.put(forces, redraw, self._draw(state).reshape(forces.shape))
        return forces

    def slots(self, state: State) -> Slots:
        """Three per body."""
        return VECTOR.per(self.bodies)

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """Twice those of its draws, to see a policy fail."""
        labels = (f"{body.removesuffix('_link')} {axis}" for body in self.bodies for axis in "xyz")
        return dict.fromkeys(labels, (-2 * self.limit, 2 * self.limit))

    def parse(self, state: State, value: Any) -> Any:
        """Forces may also come as one (x, y, z) per body."""
        with suppress(TypeError, ValueError):  # What is not an array gets the usual message.
            forces = state.physics.asarray(value)
            if tuple(forces.shape[-2:]) == (len(self.bodies), 3):
                return forces.reshape(*forces.shape[:-2], -1)
        return value

    def check(self, state: State, rows: np.ndarray) -> None:
        """Refuse what could only blow the physics up."""
        if (largest := abs(rows).max()) > MAX_FORCE:
            raise ValueError(f"A force of {largest:g} N is over the limit of {MAX_FORCE:g} N.")

    def _draw(self, state: State) -> Array:
        xp, count = state.xp, len(self.bodies)
        z, heading = state.uniform(-1.0, 1.0, count), state.uniform(-xp.pi, xp.pi, count)
        across = (1 - z * z) ** 0.5
        direction = xp.stack((across * xp.cos(heading), across * xp.sin(heading), z), -1)
        return direction * state.uniform(0.0, self.limit, count)[..., None]

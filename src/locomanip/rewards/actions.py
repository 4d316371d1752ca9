"""The smoothness of actions a."""

from dataclasses import dataclass

from locomanip.core import (
    Array,
    State,
)
from locomanip.maths import squared


@dataclass(frozen=True)
class ActionRate:
    """Σ (scale (a[t] - a[t-1]))², where `scale` converts to a paper's action units."""

    scale: float = 1.0

    def __call__(self, state: State) -> Array:
        return squared(state.action - state.actions[:, 1]) * self.scale**2


@dataclass(frozen=True)
class ActionAcceleration:
    """Σ (scale (a[t] - 2 a[t-1] + a[t-2]))², where `scale` converts to a paper's action units."""

    scale: float = 1.0

    def __call__(self, state: State) -> Array:
        actions = state.actions
        return squared(state.action - 2 * actions[:, 1] + actions[:, 2]) * self.scale**2

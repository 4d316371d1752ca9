"""Keeping the hands and the feet where they are."""

from dataclasses import dataclass

from locomanip.core import Array, State
from locomanip.maths import length, turn
from locomanip.sensors import axis, linear_velocity, position


@dataclass(frozen=True)
class HandsInPlace:
    """The mean of exp(-d / width), with d a hand's distance from where its arm's pose means it.

    That is where the hand would be with the base upright, at `stance` from the middle of the feet
    and facing as they do. It does not depend on the load, and after a step it moves along.
    """

    hands: tuple[str, ...]
    feet: tuple[str, ...]
    stance: tuple[float, float, float]
    """In m."""
    width: float = 0.15

    def __call__(self, state: State) -> Array:
        return state.xp.exp(length(self.drift(state)) / -self.width).mean(-1)

    def drift(self, state: State) -> Array:
        """(worlds, hands, 3): from where each hand is meant to be to where it is, in world axes."""
        xp, ahead = state.xp, axis(state, "x", self.feet).sum(1)
        heading = xp.arctan2(ahead[:, 1:2], ahead[:, :1])
        own = position(state, self.hands, state.task.root) + state.array(self.stance)
        meant = turn(xp, heading, own)
        return position(state, self.hands) - position(state, self.feet).mean(1)[:, None] - meant


@dataclass(frozen=True)
class FootTravel:
    """Σ |v_xy| over the feet, on the ground or off it, in m/s."""

    feet: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return length(linear_velocity(state, self.feet)[..., :2]).sum(-1)

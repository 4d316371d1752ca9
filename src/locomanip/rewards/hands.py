"""Where the hands or the gripper are, and what the pads feel."""

from dataclasses import dataclass

from locomanip.commands import TOUCH
from locomanip.commands.gripper import goal_errors, goal_point
from locomanip.core import (
    Array,
    State,
)
from locomanip.maths import length, squared
from locomanip.sensors import TactilePad, position
from locomanip.sensors.hands import hand_drift
from locomanip.sensors.touch import difference


@dataclass(frozen=True)
class HandsInPlace:
    """The mean of exp(-d / width), with d a hand's distance from where its arm's pose means it.

    `hands.hand_drift` says where that is.
    """

    hands: tuple[str, ...]
    feet: tuple[str, ...]
    stance: tuple[float, float, float]
    """From the middle of the feet to the base, in m."""
    width: float = 0.15
    """In m."""

    def __call__(self, state: State) -> Array:
        drift = hand_drift(state, self.hands, self.feet, self.stance)
        return state.xp.exp(length(drift) / -self.width).mean(-1)


@dataclass(frozen=True)
class GripperTracking:
    """exp(-|e|₁ / width), with e from the gripper to its goal, in m and world axes."""

    gripper: str
    width: float = 0.5

    def __call__(self, state: State) -> Array:
        error = goal_point(state) - position(state, self.gripper)
        return state.xp.exp(abs(error).sum(-1) / -self.width)


@dataclass(frozen=True)
class CloseTracking:
    """exp(-|e|² / width), with e in m. At curriculum level 0 the width is `easiest`."""

    gripper: str
    width: float = 0.0005
    easiest: float = 0.005

    def __call__(self, state: State) -> Array:
        width = self.easiest * (self.width / self.easiest) ** state.curriculum
        return state.xp.exp(squared(goal_point(state) - position(state, self.gripper)) / -width)


@dataclass(frozen=True)
class GripperPrecision:
    """exp(-(d + per_radian a) / width), with the gripper d m and a rad from its goal."""

    gripper: str
    width: float
    """In m."""
    per_radian: float = 0.0

    def __call__(self, state: State) -> Array:
        error = length(goal_point(state) - position(state, self.gripper))
        if self.per_radian:
            error = error + self.per_radian * length(goal_errors(state, self.gripper)[:, 0, 3:])
        return state.xp.exp(error / -self.width)


@dataclass(frozen=True)
class TouchTracking:
    """exp(-|s_command - s|² / width), with s a pad's descriptor."""

    pad: TactilePad
    width: float = 0.05

    def __call__(self, state: State) -> Array:
        error = difference(state.xp, state.commands[TOUCH], self.pad.descriptor(state))
        return state.xp.exp(squared(error) / -self.width)


@dataclass(frozen=True)
class TouchPrecision:
    """Σ exp(-|s_command - s| / width) over a pad's descriptor s, so that no error hides another."""

    pad: TactilePad
    width: float = 0.05

    def __call__(self, state: State) -> Array:
        error = difference(state.xp, state.commands[TOUCH], self.pad.descriptor(state))
        return state.xp.exp(abs(error) / -self.width).sum(-1)

"""Walking to a clock. F is the force on a foot in N, v its velocity in m/s, and c its stance."""

from dataclasses import dataclass

from locomanip.commands.gait import Gait, walking
from locomanip.core import Array, State
from locomanip.maths import length, squared
from locomanip.sensors import Contacts, linear_velocity
from locomanip.sensors.ground import ground_level, heights


@dataclass(frozen=True)
class SwingForce:
    """The mean of (1 - c) (1 - exp(-|F|² / width)) over the feet."""

    gait: Gait
    feet: Contacts
    width: float = 100.0

    def __call__(self, state: State) -> Array:
        loaded = 1 - state.xp.exp(squared(self.feet.force(state)) / -self.width)
        return ((1 - self.gait.stance(state)) * loaded).mean(-1)


@dataclass(frozen=True)
class StanceVelocity:
    """The mean of c (1 - exp(-|v|² / width)) over the feet."""

    gait: Gait
    width: float = 0.5

    def __call__(self, state: State) -> Array:
        moving = 1 - state.xp.exp(squared(linear_velocity(state, self.gait.feet)) / -self.width)
        return (self.gait.stance(state) * moving).mean(-1)


@dataclass(frozen=True)
class AirTimeAtTouchdown:
    """Σ (time in the air - seconds) over the feet that touch down in this step, when walking."""

    feet: Contacts
    seconds: float = 0.5

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous((self.feet, "phase"), self.feet.phase)
        landed = (now < 0) & (before > 0)
        return ((before * state.dt - self.seconds) * landed).sum(-1) * walking(state)


@dataclass(frozen=True)
class LowFeet:
    """(height - |h|)⁺, with h the vector of these feet's heights over the ground, when walking."""

    feet: tuple[str, ...]
    height: float = 0.1

    def __call__(self, state: State) -> Array:
        lifted = heights(state, self.feet) - ground_level(state)[:, None]
        return (self.height - length(lifted)).clip(0.0, None) * walking(state)


@dataclass(frozen=True)
class FootJerk:
    """Σ |F[t] - F[t-1]| over the feet, from `after` seconds into the episode."""

    feet: Contacts
    after: float = 1.0

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous((self.feet, "force"), self.feet.force)
        return length(now - before).sum(-1) * (state.steps >= round(self.after / state.dt))


@dataclass(frozen=True)
class FootDrag:
    """Σ |v|₁ over the feet that touch."""

    feet: Contacts
    """Of geoms, each with a site of its name."""

    def __call__(self, state: State) -> Array:
        speeds = abs(linear_velocity(state, self.feet.parts)).sum(-1)
        return (speeds * self.feet.touching(state)).sum(-1)

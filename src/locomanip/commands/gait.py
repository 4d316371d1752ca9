"""A clock that tells each foot when to stand and when to swing."""

from dataclasses import dataclass

from locomanip.commands.velocity import VELOCITY
from locomanip.core import Array, State


def walking(state: State) -> Array:
    """(worlds,): whether the velocity command asks to move at all."""
    return (state.commands[VELOCITY] != 0).any(-1)


@dataclass(frozen=True)
class Gait:
    """Each foot stands for the first part of its cycle, and swings for the rest."""

    feet: tuple[str, ...]
    offsets: tuple[float, ...]
    """Of each foot, in cycles."""
    frequency: float = 2.0
    """In Hz."""
    blur: float = 0.07
    """The standard deviation of touchdown and lift-off, in cycles."""
    duty: float = 0.5
    """The share of a cycle for which a foot stands."""
    rests: bool = True
    """Whether the clock stays at zero, with all feet down, under a command of zero."""

    def running(self, state: State) -> Array:
        """(worlds,): whether the clock ticks."""
        return walking(state) | (not self.rests)

    def phase(self, state: State) -> Array:
        """(worlds,): the clock, from 0 to 1."""
        return state.memory(self, update=self._tick)

    def foot_phases(self, state: State) -> Array:
        """(worlds, feet): from 0 to 1."""
        return (self.phase(state)[:, None] + state.array(self.offsets)) % 1.0

    def stance(self, state: State) -> Array:
        """(worlds, feet): how much each foot should be on the ground, from 0 to 1; 1 at rest."""
        return state.memory((self, "stance"), len(self.feet), update=self._stance)

    def swing(self, state: State) -> Array:
        """(worlds, feet): how far each foot is through its swing, up to 1; 0 while it stands."""
        share = ((self.foot_phases(state) - self.duty) / (1 - self.duty)).clip(0.0, None)
        return share * self.running(state)[:, None]

    def _tick(self, state: State, phase: Array) -> Array:
        return (phase + self.frequency * state.dt) % 1.0 * self.running(state)

    def _stance(self, state: State, _: Array) -> Array:
        edges = state.array((0.0, self.duty, 1.0, 1 + self.duty))
        z = (self.foot_phases(state)[..., None] - edges) / self.blur
        # The normal distribution function to within 2e-4, since NumPy has no erf.
        passed = (1 + state.xp.tanh(z * (0.79788 + 0.035677 * z * z))) / 2
        stance = (passed[..., ::2] * (1 - passed[..., 1::2])).sum(-1)
        return state.xp.where(self.running(state)[:, None], stance, 1.0)

"""How the feet swing, slide and land. These count only while the command asks to move."""

from dataclasses import dataclass

from locomanip.commands import command_size
from locomanip.core import Array, State
from locomanip.maths import squared
from locomanip.sensors import Contacts, linear_velocity
from locomanip.sensors.ground import heights


@dataclass(frozen=True)
class FootClearance:
    """Σ |z - height| |v_xy| over the feet, in m²/s, when moving."""

    feet: tuple[str, ...]
    height: float = 0.1
    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        velocity = linear_velocity(state, self.feet)
        speed = state.xp.hypot(velocity[..., 0], velocity[..., 1])
        miss = abs(heights(state, self.feet) - self.height)
        return (miss * speed).sum(-1) * (command_size(state) > self.moving_above)


@dataclass(frozen=True)
class FootSlip:
    """Σ |v_xy|² over the feet that touch the ground, in m²/s², when moving."""

    feet: tuple[str, ...]
    contacts: Contacts
    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        slip = squared(linear_velocity(state, self.feet)[..., :2])
        planted = self.contacts.phase(state) < 0
        return (slip * planted).sum(-1) * (command_size(state) > self.moving_above)


@dataclass(frozen=True)
class Landing:
    """Σ of the peak force on the feet that touch down in this step, in N, when moving."""

    contacts: Contacts
    moving_above: float = 0.1

    def __call__(self, state: State) -> Array:
        peak = state.xp.amax(squared(self.contacts.force(state, substeps=True)), 1) ** 0.5
        landed = self.contacts.phase(state) == -1
        return (peak * landed).sum(-1) * (command_size(state) > self.moving_above)

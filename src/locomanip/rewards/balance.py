"""Keeping the weight over the feet, and stepping when it is not."""

from dataclasses import dataclass

from locomanip.core import (
    Array,
    State,
)
from locomanip.maths import length, squared
from locomanip.rewards.bipeds import lifted_share, require_two_feet
from locomanip.sensors import Contacts, linear_velocity, position
from locomanip.sensors.balance import Pendulum


@dataclass(frozen=True)
class Imbalance:
    """The level distance from the middle of the soles to the capture point, in m."""

    pendulum: Pendulum

    def __call__(self, state: State) -> Array:
        return self.pendulum.imbalance(state)


@dataclass(frozen=True)
class MissedStep:
    """From 0 to 1: the capture point is beyond a biped's feet, and no foot is on its way there.

    That is need (1 - 0.2 shifted - 0.3 lifted - 0.5 swung), each from 0 to 1. Noise alone hardly
    ever takes a step, so each part of one counts: shifting the weight, lifting a foot, and
    swinging it.
    """

    pendulum: Pendulum
    contacts: Contacts
    margin: float = 0.09
    """How far the capture point may be from the line between the soles with no need, in m."""
    ramp: float = 0.06
    """How much further it is at full need, in m."""
    clearance: float = 0.07
    """The difference of the feet's heights that counts as lifted, in m."""
    swing_speed: float = 1.5
    """The speed towards the capture point that counts as swung, in m/s."""

    def __post_init__(self) -> None:
        require_two_feet(self, self.pendulum.feet, self.contacts.parts)

    def __call__(self, state: State) -> Array:
        feet, beyond = self.pendulum.feet, self._beyond(state)
        need = ((length(beyond) - self.margin) / self.ramp).clip(0.0, 1.0)
        lifted = lifted_share(position(state, feet)[..., 2], self.clearance)
        towards = (linear_velocity(state, feet)[..., :2] * beyond[:, None]).sum(-1)
        swung = state.xp.amax(towards, -1) / (self.swing_speed * length(beyond) + 1e-6)
        shifted = _weight_shift(state, self.contacts)
        return need * (1 - 0.2 * shifted - 0.3 * lifted - 0.5 * swung.clip(0.0, 1.0))

    def _beyond(self, state: State) -> Array:
        """(worlds, 2): from the nearest point between the soles to the capture point."""
        ways = self.pendulum.from_soles(state)
        span = ways[:, 0] - ways[:, 1]
        between = ((ways[:, 0] * span).sum(-1) / (squared(span) + 1e-6)).clip(0.0, 1.0)
        return ways[:, 0] - between[:, None] * span


@dataclass(frozen=True)
class Marching:
    """From 0 to 1: half for a biped's weight on one foot, and half for one sole off the ground."""

    points: tuple[str, ...]
    """Sites along the left sole, then their twins. A sole is as high as its lowest."""
    contacts: Contacts
    clearance: float = 0.04
    """The difference of the soles' heights that counts in full, in m."""

    def __post_init__(self) -> None:
        require_two_feet(self, self.contacts.parts)

    def __call__(self, state: State) -> Array:
        heights = position(state, self.points)[..., 2].reshape(state.num_worlds, 2, -1)
        lifted = lifted_share(state.xp.amin(heights, -1), self.clearance)
        return 0.5 * _weight_shift(state, self.contacts) + 0.5 * lifted


def _weight_shift(state: State, feet: Contacts) -> Array:
    """|F_left - F_right| / (F_left + F_right + 100 N), so that a brush in flight counts little."""
    loads = feet.force(state, substeps=True)[..., 2].mean(1)
    return abs(loads[:, 0] - loads[:, 1]) / (loads.sum(-1) + 100.0)

"""Teaching a biped to step: when to lift a foot, how high, and for how long.

Under a command of zero, those with a clock also pay in full for standing.
"""

from dataclasses import dataclass

from locomanip.commands import Gait, command_size
from locomanip.core import Array, State
from locomanip.rewards.bipeds import require_two_feet
from locomanip.sensors import Contacts, position

RESTING = 0.05
"""The largest `command_size` that counts as zero."""


@dataclass(frozen=True)
class InStep:
    """Σ (2 c - 1) F / (Σ F + 50 N), with F a foot's load and c how much the clock wants it down.

    Standing on both feet earns little, and every shift of the weight in time with the clock more.
    """

    gait: Gait
    contacts: Contacts

    def __call__(self, state: State) -> Array:
        loads = self.contacts.force(state, substeps=True)[..., 2].mean(1)
        shares = loads / (loads.sum(-1)[:, None] + 50.0)
        in_step = ((2 * self.gait.stance(state) - 1) * shares).sum(-1)
        planted = _resting(state) & self.contacts.touching(state).all(-1)
        return state.xp.where(planted, shares.sum(-1), in_step)


@dataclass(frozen=True)
class SwingHeight:
    """(arc - |h - arc|) / clearance, with h how far the swinging foot is over the other, in m.

    The arc is half a sine over each swing.
    """

    gait: Gait
    clearance: float = 0.08
    """Its peak, in m."""

    def __post_init__(self) -> None:
        require_two_feet(self, self.gait.feet)

    def __call__(self, state: State) -> Array:
        xp, heights = state.xp, position(state, self.gait.feet)[..., 2]
        arcs = self.clearance * xp.sin(xp.pi * self.gait.swing(state))
        arc, lifted = arcs[:, 0] - arcs[:, 1], heights[:, 0] - heights[:, 1]
        paid = xp.where(_resting(state), abs(arc), abs(arc) - abs(lifted - arc))
        return paid / self.clearance


@dataclass(frozen=True)
class HastySteps:
    """Σ (1 - t / seconds)⁺ / dt over the feet that touch down after t seconds in the air.

    Its weight is paid once for each such step. It needs no clock.
    """

    contacts: Contacts
    seconds: float

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous((HastySteps, self.contacts), self.contacts.phase)
        haste = (1 - before * state.dt / self.seconds).clip(0.0, None)
        return (haste * ((now < 0) & (before > 0))).sum(-1) / state.dt


def _resting(state: State) -> Array:
    return command_size(state) <= RESTING

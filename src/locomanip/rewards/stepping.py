"""Teaching a biped to step: when to lift a foot, how high, and where to put it down.

Under a command of zero, those with a clock also pay in full for standing.
"""

import math
from dataclasses import dataclass

from locomanip.commands import VELOCITY, Gait, command_size
from locomanip.core import Array, State
from locomanip.maths import squared
from locomanip.rewards.bipeds import require_two_feet
from locomanip.sensors import Contacts, ground, position
from locomanip.sensors.balance import Pendulum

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
class FootPlacement:
    """Σ 2 s exp(-|e|² / width) over the feet, each a share s through its swing and e m off its way.

    That way ends where a linear inverted pendulum would have to step to keep the commanded
    velocity: a fixed offset from where the capture point will be at touchdown (Englsberger et
    al., "Three-Dimensional Bipedal Walking Control Based on Divergent Component of Motion").
    """

    gait: Gait
    """Of the left foot and the right one."""
    pendulum: Pendulum
    stance_width: float = 0.2
    """Between the feet, in m. Walking sideways widens it, so that they do not cross."""
    width: float = 0.03

    def __post_init__(self) -> None:
        require_two_feet(self, self.gait.feet, self.pendulum.feet)

    def __call__(self, state: State) -> Array:
        xp, gait, swing = state.xp, self.gait, self.gait.swing(state)
        step, heading = 0.5 / gait.frequency, ground.heading(state)
        growth, command = math.exp(step / self.pendulum.seconds), state.commands[VELOCITY]
        ahead = xp.stack((xp.cos(heading), xp.sin(heading)), -1)[:, None]
        left = xp.stack((-xp.sin(heading), xp.cos(heading)), -1)[:, None]
        stride = step * (command[:, 0, None, None] * ahead + command[:, 1, None, None] * left)
        apart = self.stance_width + 0.8 * step * abs(command[:, 1, None, None])
        outward = state.array((1.0, -1.0))[:, None] * left

        feet = position(state, gait.feet)[..., :2]
        others = xp.stack((feet[:, 1], feet[:, 0]), 1)
        capture = (self.pendulum.capture_point(state)[:, :2] + feet.mean(1))[:, None]
        seconds_left = (1 - swing) * (1 - gait.duty) / gait.frequency
        landing = others + (capture - others) * xp.exp(seconds_left / self.pendulum.seconds)[..., None]
        goal = landing - stride / (growth - 1) + apart * outward / (growth + 1)
        way = goal - stride * (1 + xp.cos(xp.pi * swing))[..., None]
        paid = (2 * swing * xp.exp(squared(feet - way) / -self.width)).sum(-1)
        return xp.where(_resting(state), 2 * (1 - gait.duty), paid)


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

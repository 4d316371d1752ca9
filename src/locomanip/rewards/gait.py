"""When each foot stands and swings.

F is the force on a foot in N, v its velocity in m/s, and c how much the clock wants it down.
"""

from dataclasses import dataclass

from locomanip.commands import Gait, command_size, walking
from locomanip.core import Array, State
from locomanip.maths import length, squared
from locomanip.rewards.bipeds import lifted_share, require_two_feet
from locomanip.sensors import Contacts, ground, linear_velocity, position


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
class MissedStance:
    """The mean of c over the feet, counting only those that are in the air."""

    gait: Gait
    feet: Contacts

    def __call__(self, state: State) -> Array:
        return (self.gait.stance(state) * ~self.feet.touching(state)).mean(-1)


@dataclass(frozen=True)
class LowSwing:
    """Σ of how far the swinging feet are below an arc that clears the bumps, in m, when walking.

    The arc is half a sine over each swing. It counts where it is over 0.3 of its peak.
    """

    gait: Gait
    clearance: float = 0.05
    """The peak over the ground's mean level is this plus that level, in m."""
    foot_radius: float = 0.0
    """How far a foot's frame is over its lowest point, in m."""

    def __call__(self, state: State) -> Array:
        level = ground.ground_level(state)[:, None]
        arc = -state.xp.sin(2 * state.xp.pi * self.gait.foot_phases(state))
        lifted = ground.heights(state, self.gait.feet) - self.foot_radius - level
        short = ((self.clearance + level) * arc - lifted).clip(0.0, None)
        return (short * (arc > 0.3)).sum(-1) * walking(state)


@dataclass(frozen=True)
class AirTimeAtTouchdown:
    """Σ (time in the air - seconds) over the feet that touch down in this step, when walking."""

    feet: Contacts
    seconds: float = 0.5

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous((AirTimeAtTouchdown, self.feet), self.feet.phase)
        landed = (now < 0) & (before > 0)
        return ((before * state.dt - self.seconds) * landed).sum(-1) * walking(state)


@dataclass(frozen=True)
class Striding:
    """0.4 + 0.6 min(|Δz| / clearance, 1) while a biped has just one foot down, when moving.

    Δz is between the feet, in m. It needs no clock: it stops paying once a foot has been up for
    `seconds` or down for twice that, so the feet have to take turns.
    """

    feet: tuple[str, ...]
    contacts: Contacts
    seconds: float = 0.45
    clearance: float = 0.06
    moving_above: float = 0.05
    overlap: float = 0.0
    """Seconds after a touchdown for which both feet on the ground earn 1."""

    def __post_init__(self) -> None:
        require_two_feet(self, self.feet, self.contacts.parts)

    def __call__(self, state: State) -> Array:
        xp, phase = state.xp, self.contacts.phase(state) * state.dt
        lifted = lifted_share(position(state, self.feet)[..., 2], self.clearance)
        single = phase.prod(-1) < 0
        fresh = (xp.amax(phase, -1) < self.seconds) & (xp.amin(phase, -1) > -2 * self.seconds)
        paid = (0.4 + 0.6 * lifted) * (single & fresh)
        if self.overlap:
            newest = xp.amax(phase, -1)
            paid = paid + ((newest < 0) & (newest > -self.overlap - state.dt / 2))
        return paid * (command_size(state) > self.moving_above)


@dataclass(frozen=True)
class StandingStill:
    """When not moving: 0.5 if all feet are down, plus 0.5 exp(-Σ |v| / width)."""

    feet: tuple[str, ...]
    contacts: Contacts
    width: float = 0.4
    moving_above: float = 0.05

    def __call__(self, state: State) -> Array:
        slow = state.xp.exp(length(linear_velocity(state, self.feet)).sum(-1) / -self.width)
        planted = (self.contacts.phase(state) < 0).all(-1)
        return 0.5 * (planted + slow) * (command_size(state) <= self.moving_above)

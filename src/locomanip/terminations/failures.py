"""Falling over and falling off."""

import math
from dataclasses import dataclass

from locomanip.core import Array, State
from locomanip.maths import squared
from locomanip.sensors import Contacts, up
from locomanip.sensors.balance import Pendulum
from locomanip.sensors.ground import base_height


@dataclass(frozen=True)
class Tilted:
    """The frame leans further than `degrees` from the vertical."""

    frame: str
    degrees: float

    def __call__(self, state: State) -> Array:
        return up(state, self.frame)[:, 2] < math.cos(math.radians(self.degrees))


@dataclass(frozen=True)
class Sunk:
    """The base is less than `height` over the ground's mean level, in m."""

    height: float

    def __call__(self, state: State) -> Array:
        return base_height(state) < self.height


@dataclass(frozen=True)
class LostContact:
    """None of the parts has touched for `seconds`, counted in whole steps."""

    contacts: Contacts
    seconds: float

    def __call__(self, state: State) -> Array:
        return (self.contacts.phase(state) >= round(self.seconds / state.dt)).all(-1)


@dataclass(frozen=True)
class Struck:
    """One of the parts took more than `force`, in N, in some substep."""

    contacts: Contacts
    force: float

    def __call__(self, state: State) -> Array:
        return (squared(self.contacts.force(state, substeps=True)) > self.force**2).any((1, 2))


@dataclass(frozen=True)
class Toppling:
    """The capture point is further than `limit` from the middle of the soles, in m."""

    pendulum: Pendulum
    limit: float

    def __call__(self, state: State) -> Array:
        return self.pendulum.imbalance(state) > self.limit

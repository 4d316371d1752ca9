"""What successes, failures and costs are written with."""

from collections.abc import Hashable
from dataclasses import dataclass

from locomanip import sensors
from locomanip.core import Array, State
from locomanip.maths import length
from locomanip.sensors import Contacts
from locomanip.tasks.touch.station import PADS

FALLING = 0.8
"""In m/s, which takes a fall of 33 mm."""


def ever(state: State, key: Hashable, holds: Array) -> Array:
    """Whether a condition has held in any step of the episode in which this was called.

    Calls with one key share their answer. As for `state.memory`, the calling term makes a good key.
    """
    flag = state.memory((ever, key), dtype=state.xp.bool)
    flag |= holds
    return flag


def lasted(state: State, key: Hashable, holds: Array, seconds: float) -> Array:
    """Whether a condition has held in every call of the last `seconds`."""
    last_missed = state.memory((lasted, key), dtype=state.xp.int64)
    state.put(last_missed, ~holds, state.steps)
    return state.steps - last_missed >= round(seconds / state.dt)


def touches(state: State, thing: str, *parts: str) -> Array:
    """Whether any of these geoms or bodies touched the thing in the last control step."""
    return Contacts(parts, thing).touched(state).any(-1)


def handled(state: State, thing: str) -> Array:
    """Whether a finger touches it."""
    return touches(state, thing, *PADS, "left_finger", "right_finger")


def falling(state: State, thing: str) -> Array:
    """Whether it has fallen freely at some time, or lies on the floor."""

    def watch(state: State, fell: Array) -> Array:
        fast = sensors.linear_velocity(state, thing)[:, 2] < -FALLING
        return fell | (fast & ~touches(state, thing, *PADS))

    fell = state.memory((falling, thing), update=watch, dtype=state.xp.bool)
    return fell | (sensors.position(state, thing)[:, 2] < 0.04)


@dataclass(frozen=True)
class Distance:
    """tanh(d / scale), with d the distance between two frames, in m."""

    first: str
    second: str
    scale: float = 0.1

    def __call__(self, state: State) -> Array:
        return state.xp.tanh(length(sensors.position(state, self.first, self.second)) / self.scale)

"""Stage 2's targets: clips of demonstrations, each played in the scene that it was made in."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from locomanip.commands.plan import PLAN_PERIOD, move_target, planned, target
from locomanip.commands.reach import HORIZON, walk_to_work
from locomanip.core import Array, Event, State
from locomanip.core.hooks import moment_of
from locomanip.tasks.touch import chip, insert, reorient, valve
from locomanip.tasks.touch import reorient_insert as whole
from locomanip.tasks.touch.levels import planning
from locomanip.tasks.touch.station import deviation, variable

CLIPS = Path(__file__).with_name("clips.npz")
"""`python -m locomanip.tasks.touch.clips` writes it."""
STATIONS = {
    "Go2Reorient-v0": reorient.STATION,
    "Go2Insert-v0": insert.STATION,
    "Go2ReorientInsert-v0": whole.STATION,
    "Go2Valve-v0": valve.STATION,
    "Go2Chip-v0": chip.STATION,
}


class _Clips(NamedTuple):
    names: list[str]
    variables: Array
    stations: Array
    lengths: Array
    steps: Array
    """(clips, steps, 11): the shift and the rotation, the width, and the touch that followed."""
    paths: Array
    """(clips, steps, 3): the sum of the shifts before each step."""


def _clips(state: State) -> _Clips:
    def load() -> _Clips:
        with np.load(CLIPS) as file:
            steps = np.pad(file["steps"].astype(float), ((0, 0), (0, HORIZON + 1), (0, 0)))
            paths = steps[..., :3].cumsum(1) - steps[..., :3]
            tables = file["variables"], file["stations"], file["lengths"], steps, paths
            return _Clips(file["names"].tolist(), *map(state.physics.asarray, tables))

    return state.constant(CLIPS, load)


def _clip(state: State) -> Array:
    state.need("a clip")
    return state.memory(_clip, dtype=state.xp.int64)


def _played(state: State) -> Array:
    """How many of its steps have begun."""
    return state.memory(_played, update=_play, dtype=state.xp.int64)


def _play(state: State, played: Array) -> Array:
    xp, clips, clip = state.xp, _clips(state), _clip(state)
    if state.any(due := state.on_beat(PLAN_PERIOD) & (played < clips.lengths[clip])):
        ahead = played[:, None] + xp.arange(HORIZON + 1, device=played.device)
        path, base = clips.paths[clip[:, None], ahead], planning.base(state)
        path = target(state)[:, None, :3] + path[:, 1:] - path[:, :1]
        step, velocity = clips.steps[clip, played], walk_to_work(xp, path, base, base[:, 3] > 0)
        move_target(state, due, step[:, :3], step[:, 3:6])
        width = step[:, 6:7] + deviation(state, "width_error")[:, None]
        state.put(planned(state), due, xp.hstack((width, step[:, 7:], velocity)))
    return played + due


def pick_clip(state: State, mask: Array) -> None:
    """Draw a clip, and take on its episode's variables."""
    state.provide("a clip")
    clips = _clips(state)
    clip = state.xp.asarray(state.uniform(0.0, len(clips.lengths))[:, 0], dtype=state.xp.int64)
    state.put(_clip(state), mask, clip)
    for name, values in zip(clips.names, clips.variables[clip].T, strict=True):
        state.put(variable(state, name), mask, values)
    _played(state)


CLIP_END = "clip_end"


@dataclass(frozen=True)
class Finished:
    """The clip has been played to its end. That is no success, since it plays on regardless."""

    is_failure = False

    def __call__(self, state: State) -> Array:
        return _played(state) >= _clips(state).lengths[_clip(state)]


def station_number(state: State) -> Array:
    """Which of the five scenes this episode is in."""
    return _clips(state).stations[_clip(state)]


@dataclass(frozen=True)
class InScene:
    """Run an event only in the worlds whose clip is of this station."""

    number: int
    event: Event

    @property
    def when(self) -> str:
        """The event's own."""
        return moment_of(self.event)

    def __call__(self, state: State, mask: Array) -> None:
        if state.any(own := mask & (station_number(state) == self.number)):
            self.event(state, own)

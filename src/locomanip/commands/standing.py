"""What the commands imply for the base: where it is to stay, and how far it is to lean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from locomanip.commands.gait import walking
from locomanip.commands.gripper import GRIPPER
from locomanip.core import Array, State
from locomanip.sensors import ground, position

LEANS = tuple(step / 8 for step in range(10))
"""Those that are tried. They go a little beyond a full one."""
LEAN_COST, SOFTNESS = 0.08, 0.01
"""In rad of margin: what a full lean has to gain, and the scale over which two leans blend."""


def from_stance(state: State) -> Array:
    """(worlds, 3): the base's shift in x and y, in m, and its turn, in rad, since it last walked.

    Until it first does, they count from the world's origin and its x axis.
    """
    return _place(state) - state.memory(from_stance, 3, update=_stance)


def _place(state: State) -> Array:
    point = position(state, state.task.root)
    return state.xp.hstack((point[:, :2], ground.heading(state)[:, None]))


def _stance(state: State, old: Array) -> Array:
    return state.xp.where(walking(state)[:, None], _place(state), old)


@dataclass(frozen=True)
class Lean:
    """Lowering the base and tipping it forward, from 0 to 1, to bring a low goal within reach."""

    margin: Callable[[Any, Array, Array], Array]
    """From `xp`, gripper poses and leans to how far the arm stays from its limits, in rad."""
    height: float
    """Of the base when it stands tall, in m."""
    drop: float
    """Of the base in a full lean, in m."""
    pitch: float
    """Of the base in a full lean, in rad and nose down."""
    room: float = 0.15
    """The margin that is enough, in rad."""

    def needed(self, state: State) -> Array:
        """(worlds, 1): the least that leaves the arm room at its goal, or else leaves it most."""
        return state.memory(self, 1, update=self._choose)

    def _choose(self, state: State, _: Array) -> Array:
        xp, leans = state.xp, state.array(LEANS)
        margins = self.margin(xp, state.commands[GRIPPER][:, None, 6:], leans)
        scores = margins.clip(None, self.room) - LEAN_COST * leans
        weights = xp.exp((scores - xp.amax(scores, -1)[:, None]) / SOFTNESS)
        return ((weights * leans).sum(-1) / weights.sum(-1))[:, None]

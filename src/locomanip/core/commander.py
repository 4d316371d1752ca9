"""Keeping `state.commands` current: drawn by the task, or held at the user's values."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from locomanip.core import ops
from locomanip.core.state import State
from locomanip.physics import Array


class Commander:
    """Running `ops` fills `state.commands`."""

    def __init__(self, state: State) -> None:
        self._state = state
        # NaN stands for "not held". It lives in an array so that a CUDA graph sees it change.
        self._held = {name: values + np.nan for name, values in state.commands.items()}
        self.ops = [
            ops.store(state, f"command {name!r}", partial(self._current, name), values)
            for name, values in state.commands.items()
        ]

    def hold(self, command: Any) -> None:
        """Fix commands: one row for all worlds or one each, by name if the task has several."""
        names = list(self._held)
        if command is None or (len(names) == 1 and not isinstance(command, Mapping)):
            command = dict.fromkeys(names, command)
        if not isinstance(command, Mapping) or set(command) - set(names):
            raise ValueError(f"command must be a dict with keys among {names}, not {command!r}.")
        values = {name: self._checked(name, value) for name, value in command.items()}
        for name, value in values.items():
            self._held[name][:] = value

    def arrays(self) -> dict[str, Array]:
        """The live arrays that a snapshot has to hold."""
        held = {f"held {name}": values for name, values in self._held.items()}
        return held | {f"command {name}": values for name, values in self._state.commands.items()}

    def _checked(self, name: str, value: Any) -> Array:
        if value is None:
            return np.nan
        state = self._state
        array, shape = state.physics.asarray(value), tuple(self._held[name].shape)
        if tuple(array.shape) not in (shape, shape[1:]) or not state.xp.isfinite(array).all():
            slots = ", ".join(state.task.commands[name].slots(state).names)
            raise ValueError(
                f"The {name} command must be {shape[1]} finite numbers ({slots}), "
                f"or one such row per world, not {value!r}."
            )
        return array

    def _current(self, name: str, state: State) -> Array:
        held = self._held[name]
        return state.xp.where(state.xp.isnan(held), state.task.commands[name](state), held)

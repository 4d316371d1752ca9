"""Keeping `state.commands` current: drawn by the task, or held at the user's values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from locomanip.core.hooks import HasCheck, HasParse, is_eager
from locomanip.core.loop import ops
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.core.terms import Command
from locomanip.physics import Array, Op


class Commands:
    """Running `ops` fills `state.commands`."""

    def __init__(self, task: Task, state: State) -> None:
        self._task, self._state = task, state
        terms = task.commands.items()
        self._parsers = {name: term.parse for name, term in terms if isinstance(term, HasParse)}
        self._checks = {name: term.check for name, term in terms if isinstance(term, HasCheck)}
        self.ops = [self._op(name, term) for name, term in terms]

    def hold(self, command: Any) -> None:
        """Fix commands: one row for all worlds or one each. With no name, it is the first."""
        held, presets = self._state.held, self._task.presets
        names = list(held)
        if isinstance(command, str):
            if command not in presets:
                valid = ", ".join(presets) or "none"
                raise ValueError(f"There is no command named {command!r}. This task has: {valid}.")
            command = presets[command]
        if command is None:
            command = dict.fromkeys(names)
        elif names and not isinstance(command, Mapping):
            command = {names[0]: command}
        if not isinstance(command, Mapping) or set(command) - set(names):
            raise ValueError(f"command must be a dict with keys among {names}, not {command!r}.")
        values = {name: self._checked(name, value) for name, value in command.items()}
        for name, value in values.items():
            held[name][:] = value

    def arrays(self) -> dict[str, Array]:
        """The live arrays that a snapshot has to hold."""
        held = {f"held {name}": values for name, values in self._state.held.items()}
        return held | {f"command {name}": values for name, values in self._state.commands.items()}

    def _checked(self, name: str, value: Any) -> Array:
        if value is None:
            return np.nan
        state = self._state
        command, shape = self._task.commands[name], tuple(state.held[name].shape)
        rows = self._parsers[name](state, value) if name in self._parsers else value
        try:
            array = state.physics.asarray(rows)
        except (TypeError, ValueError):
            array = state.physics.asarray(np.nan)
        if tuple(array.shape) not in (shape, shape[1:]) or not state.xp.isfinite(array).all():
            raise ValueError(
                f"The {name} command must be {shape[1]} finite numbers "
                f"({', '.join(command.slots(state).names)}), or one such row per world, "
                f"not {value!r}."
            )
        if name in self._checks:
            self._checks[name](state, state.physics.numpy(array).reshape(-1, shape[1]))
        return array

    def _op(self, name: str, term: Command) -> Op:
        held = self._state.held[name]

        def current(state: State) -> Array:
            return state.xp.where(state.xp.isnan(held), term(state), held)

        op = ops.store(self._state, f"command {name!r}", current, self._state.commands[name])
        return op._replace(eager=is_eager(term))

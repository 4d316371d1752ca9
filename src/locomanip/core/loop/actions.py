"""Taking in the policy's action, and handing it to the task's action term."""

from typing import Any

import numpy as np

from locomanip.core.loop import ops
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.physics import Op


class Actions:
    """Running `ops` applies the action that `take` was last given."""

    def __init__(self, task: Task, state: State) -> None:
        self._state = state
        self._taken = state.physics.zeros(state.action.shape[1])
        self.ops = [Op("action history", self._remember), ops.call(state, "action", task.action)]

    def take(self, action: Any) -> None:
        """Check the action before anything changes, so that the env survives a bad one."""
        physics = self._state.physics
        action = physics.asarray(action)
        if action.shape != self._taken.shape:
            raise ValueError(
                f"Expected actions of shape {tuple(self._taken.shape)}, got {tuple(action.shape)}."
            )
        if physics.xp.count_nonzero(physics.xp.isnan(action)):
            worlds = np.flatnonzero(np.isnan(physics.numpy(action)).any(-1))
            raise ValueError(f"The action holds NaN, first in world {worlds[0]}.")
        self._taken[:] = action

    def _remember(self) -> None:
        actions = self._state.actions
        actions[:, 2] = actions[:, 1]
        actions[:, 1] = actions[:, 0]
        actions[:, 0] = self._taken.clip(-1.0, 1.0)

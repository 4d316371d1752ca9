"""Setting the start of an episode in some of the worlds."""

import numpy as np

from locomanip.core.hooks import HasStart
from locomanip.core.loop import ops
from locomanip.core.loop.randomization import model_ops
from locomanip.core.model.checks import POSITIVE, check_draws
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.physics import Op


class Resets:
    """Running `stages`, with the sensors updated after each, restarts the worlds in `mask`."""

    def __init__(self, task: Task, state: State) -> None:
        physics = state.physics
        self._state = state
        self._nominal = {name: getattr(physics.model, name).copy() for name in POSITIVE}
        self._closed_pose = physics.asarray(state.linkages.start)
        self.mask = physics.zeros(dtype=state.xp.bool)
        self.stages = [stage for stage in (self._start_ops(task), self._posed_ops(task)) if stage]

    def check_model(self) -> None:
        """Refuse what the events have drawn, if it would crash MuJoCo."""
        check_draws(self._state.model, self._state.fields, self._nominal)

    def _start_ops(self, task: Task) -> list[Op]:
        state, mask = self._state, self.mask
        start = [Op("clear", self._clear)]
        if isinstance(task.action, HasStart):
            start.append(ops.call(state, "action", task.action.start, mask))
        events = ops.events(task, state, "reset", mask)
        if events and state.linkages.exist:
            events.append(Op("Closing the robot's loops", self._close_loops, eager=True))
        return start + model_ops(task, state, mask) + events

    def _posed_ops(self, task: Task) -> list[Op]:
        state, mask = self._state, self.mask
        if posed := ops.events(task, state, "posed", mask):
            posed.append(Op("model constants", lambda: state.physics.set_const(mask)))
        return posed

    def _clear(self) -> None:
        state, mask = self._state, self.mask
        state.random.next_episode(mask)
        for array in (state.steps, *state.memories.values()):
            state.put(array, mask, 0)
        if state.linkages.exist:
            state.put(state.qpos, mask, self._closed_pose)
        else:  # A model event may have moved the others' `qpos0`.
            state.put(state.qpos, mask, state.pose, state.joint_qpos)

    def _close_loops(self) -> None:
        state, physics = self._state, self._state.physics
        qpos = physics.numpy(state.qpos).astype(float)
        for world in np.flatnonzero(physics.numpy(self.mask)):
            state.linkages.close(qpos[world])
        state.put(state.qpos, self.mask, physics.asarray(qpos))

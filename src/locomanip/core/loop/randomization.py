"""Giving worlds a new model at a reset, with the constants that MuJoCo derives from it."""

import numpy as np
from mujoco.batch import MODEL_FIELDS

from locomanip.core.dry_run import DryRun
from locomanip.core.loop import ops
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.physics import Array, Op
from locomanip.physics.cpu import CpuBatch
from locomanip.physics.single import SingleWorld

POOL_SIZE = 4096


def model_ops(task: Task, state: State, mask: Array) -> list[Op]:
    """The ops that apply the task's `"model"` events to the masked worlds."""
    events = ops.events(task, state, "model", mask)
    physics = state.physics
    if not events:
        return []
    if isinstance(physics, CpuBatch | SingleWorld):
        return [*events, Op("model constants", lambda: physics.set_const(mask))]

    # MuJoCo Warp can only derive constants for all worlds at once, which is too dear for every
    # step. So models are drawn and derived on the CPU beforehand, and a reset picks one of them.
    drawn = _draw_pool(task, state)
    pool = [(state.field(name), physics.asarray(rows)) for name, rows in drawn.items()]

    def pick(state: State) -> None:
        rows = state.xp.asarray(state.uniform(0, POOL_SIZE)[:, 0], dtype=state.xp.int64)
        for field, values in pool:
            state.put(field, mask, values[rows].reshape(field.shape))

    return [ops.call(state, "model pool", pick)]


def _draw_pool(task: Task, like: State) -> dict[str, np.ndarray]:
    physics = CpuBatch(like.model, POOL_SIZE, task.substeps)
    state, everyone = State(task, physics, {}, DryRun()), np.ones(POOL_SIZE, bool)
    state.random.seed(range(POOL_SIZE))
    state.random.next_episode(everyone)
    physics.fuse(model_ops(task, state, everyone))()
    names = sorted({*state.fields, *filter(like.physics.can_vary, MODEL_FIELDS)})
    fields = {name: physics.batch.expanded(name) for name in names}
    return {name: values.copy() for name, values in fields.items() if values is not None}

"""Keeping a flung object's spin within what the integrator can follow."""

from dataclasses import dataclass

import mujoco

from locomanip.core import Array, State
from locomanip.maths import length


@dataclass(frozen=True)
class LimitSpin:
    """Slow any free body but the robot that turns by more than `angle`, in rad, in a physics step.

    A blow can spin a thin body about its length at hundreds of rad/s. The gyroscopic term, which
    Euler's step takes explicitly, then multiplies its tumbling in every step. A body within the
    limit is left exactly as it is.
    """

    angle: float = 0.5
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        most = self.angle / state.model.opt.timestep
        for columns in state.constant(LimitSpin, lambda: _spins(state)):
            spin = state.qvel[:, columns]
            rate = length(spin)
            if state.any(fast := mask & (rate > most)):
                state.put(spin, fast, spin * (most / rate.clip(most, None))[:, None])


def _spins(state: State) -> list[slice]:
    """Their columns in `qvel`."""
    model = state.model
    robot = model.body(state.task.root).rootid[0]
    free = (model.jnt_type == mujoco.mjtJoint.mjJNT_FREE) & (model.jnt_bodyid != robot)
    return [slice(first + 3, first + 6) for first in model.jnt_dofadr[free].tolist()]

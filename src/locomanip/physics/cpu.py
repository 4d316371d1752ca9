"""Many worlds on a thread pool, through `mujoco.batch`."""

import warnings

import mujoco
import numpy as np
from mujoco.batch import Batch

from locomanip.physics.base import Array, Physics
from locomanip.physics.forks import ForkGuard

_WARNING = mujoco.mjtWarning
_FULL = [int(_WARNING.mjWARN_CONTACTFULL), int(_WARNING.mjWARN_CNSTRFULL)]
_NO_STAGE = mujoco.mjtStage.mjSTAGE_NONE


def find_diverged(qvel: np.ndarray, limits: np.ndarray, warning_counts: np.ndarray) -> np.ndarray:
    """Which worlds blew up, given their speeds and MuJoCo's warning counters, which it clears."""
    diverged: Array = ~(abs(qvel) < limits).all(-1)
    if np.count_nonzero(warning_counts):
        if warning_counts[:, _FULL].any():
            warnings.warn(
                "MuJoCo ran out of room for contacts. Raise `spec.memory` through `edit_spec=`.",
                RuntimeWarning,
                stacklevel=2,
            )
        diverged |= warning_counts.any(-1)
        warning_counts[:] = 0
    return diverged


class CpuBatch(Physics):
    """Each world is a row of state. Results do not depend on the number of threads."""

    def __init__(
        self, model: mujoco.MjModel, num_worlds: int, substeps: int, num_threads: int = 0
    ) -> None:
        super().__init__(model, num_worlds, substeps)
        self._batch = Batch(model, num_worlds, num_threads)
        self.threads = self._batch.nthread
        self._guard = ForkGuard("This batch's thread pool", self._batch)
        self.sensordata = self.zeros(model.nsensordata)
        self._output = self.batch.bind("sensordata")
        self._qvel = self.batch.bind("qvel")
        self._fields: dict[str, np.ndarray] = {}

    @property
    def batch(self) -> Batch:
        """MuJoCo's own. With one thread it has no pool, and so goes on after a fork."""
        if self._batch.nthread > 1:
            self._guard.check()
        return self._batch

    def data(self, name: str) -> Array:
        return self.batch.bind(name)

    def field(self, name: str) -> Array:
        return self._fields.setdefault(name, self.batch.expand(name))

    def step(self) -> None:
        self.batch.rollout(self.substeps, record=["sensordata"], out={"sensordata": self.history})
        self.diverged[:] = find_diverged(self._qvel, self.speed_limits, self.batch.warning[..., 1])
        if self.any(self.diverged):
            self.batch.reset(self.diverged, stage=_NO_STAGE)
            self.history[self.diverged] = 0
        self.batch.forward(stage=mujoco.mjtStage.mjSTAGE_VEL)
        self.sensordata[:] = self._output

    def reset(self, mask: Array) -> None:
        """Also takes the masked worlds' model fields back to their nominal values."""
        for name, values in self._fields.items():
            values[mask] = getattr(self.model, name)
        self.batch.reset(mask, stage=_NO_STAGE)

    def set_const(self, mask: Array) -> None:
        self.batch.set_const(mask)

    def forward(self, mask: Array) -> None:
        self.batch.forward(mask)
        self.sensordata[mask] = self._output[mask]
        self.history[mask] = self._output[mask, None]

    def arrays(self) -> dict[str, Array]:
        own = {"state": self._batch.state, "sensordata": self.sensordata, "history": self.history}
        return own | self._fields

    def restored(self) -> None:
        if self._fields:
            self.batch.set_const()

    def host(self, world: int) -> tuple[mujoco.MjModel, mujoco.MjData]:
        model, data = self._host_world
        mujoco.mj_forward(self.batch.get_model(world, model), self.batch.get_data(world, data))
        return model, data

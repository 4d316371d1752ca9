"""One world on a plain `MjModel` and `MjData`, which the user may edit."""

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS

from locomanip.physics.base import Array, Physics
from locomanip.physics.cpu import find_diverged

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


class SingleWorld(Physics):
    """Steps exactly as one world of a `CpuBatch` does."""

    def __init__(self, model: mujoco.MjModel, substeps: int) -> None:
        super().__init__(model, 1, substeps)
        self.mjdata = mujoco.MjData(model)
        self.sensordata = self.data("sensordata")
        self._qvel = self.data("qvel")
        self._warnings = self.mjdata.warning.number[None]
        self._scratch = mujoco.MjData(model)
        self._timestep = model.opt.timestep
        self._nominal: dict[str, np.ndarray] = {}
        self._drawn: dict[str, np.ndarray] = {}
        self._staged: dict[str, np.ndarray] = {}

    def data(self, name: str) -> Array:
        return getattr(self.mjdata, name)[None]

    def field(self, name: str) -> Array:
        values = getattr(self.model, name)
        if name not in self._nominal:
            self._nominal[name], self._drawn[name] = values.copy(), values.copy()
        return values[None]

    def step(self) -> None:
        model, data = self.model, self.mjdata
        if model.opt.timestep != self._timestep:
            raise ValueError(
                f"model.opt.timestep was changed from {self._timestep:g} s, which would change the "
                "control period. Set it through `edit_spec=`, which keeps that period."
            )
        for record in self.history[0]:
            mujoco.mj_step(model, data)
            record[:] = self.sensordata[0]
        self.diverged[:] = find_diverged(self._qvel, self.speed_limits, self._warnings)
        if self.diverged[0]:
            mujoco.mj_resetData(model, data)
            self.history[:] = 0
        self._refresh()

    def _refresh(self) -> None:
        """Update poses, velocities and their sensors, without collision detection or solving."""
        model, data = self.model, self.mjdata
        mujoco.mj_fwdKinematics(model, data)
        mujoco.mj_transmission(model, data)
        mujoco.mj_sensorPos(model, data)
        mujoco.mj_fwdVelocity(model, data)
        mujoco.mj_sensorVel(model, data)

    def reset(self, mask: Array) -> None:
        """Also undoes the last random draw. What the user edited since then becomes nominal."""
        for name, nominal in self._nominal.items():
            values = getattr(self.model, name)
            np.copyto(nominal, values, where=values != self._drawn[name])
            values[:] = self._drawn[name][:] = nominal
        mujoco.mj_resetData(self.model, self.mjdata)

    def set_const(self, mask: Array) -> None:
        stat = self.model.stat
        framing = stat.extent, stat.center.copy()
        mujoco.mj_setConst(self.model, self._scratch)
        stat.extent, stat.center = framing
        for name, drawn in self._drawn.items():
            drawn[:] = getattr(self.model, name)

    def forward(self, mask: Array) -> None:
        mujoco.mj_forward(self.model, self.mjdata)
        self.history[:] = self.sensordata

    def arrays(self) -> dict[str, Array]:
        """Includes the whole editable model. Scalars are staged in arrays until `restored`."""
        model = self.model
        fields = sorted(MODEL_FIELDS)
        self._staged = {
            name: np.array(getattr(model.opt, name.removeprefix("opt.")))
            for name in fields
            if name.startswith("opt.")
        }
        self._staged["meaninertia"] = np.array(model.stat.meaninertia)
        self._staged["state"] = np.empty(mujoco.mj_stateSize(model, _STATE))
        mujoco.mj_getState(model, self.mjdata, self._staged["state"], _STATE)
        return {
            "history": self.history,
            **self._staged,
            **{name: getattr(model, name) for name in fields if not name.startswith("opt.")},
            **{f"nominal {name}": values for name, values in self._nominal.items()},
            **{f"drawn {name}": values for name, values in self._drawn.items()},
        }

    def restored(self) -> None:
        mujoco.mj_setState(self.model, self.mjdata, self._staged.pop("state"), _STATE)
        self.model.stat.meaninertia = self._staged.pop("meaninertia").item()
        for name, value in self._staged.items():
            setattr(self.model.opt, name.removeprefix("opt."), value.tolist())
        mujoco.mj_forward(self.model, self.mjdata)

    def host(self, world: int) -> tuple[mujoco.MjModel, mujoco.MjData]:
        return self.model, self.mjdata

"""Closed loops and coupled joints: where the passive joints have to be, given the driven ones."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product

import mujoco
import numpy as np

CLOSED, TORN = 1e-7, 5e-3
"""Gaps in m or rad: where solving stops, and what is more than a model's own rounding."""
MAX_STEP, MAX_ITERATIONS = 0.1, 100
"""Steps stay this short, in m or rad, so that a linkage does not jump to another branch."""
_OF_BODIES = int(mujoco.mjtEq.mjEQ_CONNECT), int(mujoco.mjtEq.mjEQ_WELD)


class Linkages:
    """The equalities of a model, which tie its other joints to those of `pose`."""

    def __init__(self, model: mujoco.MjModel, pose: Mapping[str, float]) -> None:
        self._model = model
        joints = [model.joint(name) for name in pose]
        self._columns = [joint.qposadr[0] for joint in joints]
        self._dofs = [joint.dofadr[0] for joint in joints]
        self._pose = np.array(list(pose.values()))
        self._ease = 1 / np.sqrt(1 + model.jnt_stiffness[model.dof_jntid])  # Springs give last.
        self._passive = ~np.isin(np.arange(model.nv), self._dofs)
        posed = model.qpos0.copy()
        posed[self._columns] = self._pose
        self.exist = bool(model.eq_active0.any() and self._gaps(posed)[1][:, self._dofs].any())
        """Whether any equality concerns the pose."""
        self.start = self._closed() if self.exist else posed
        """`qpos` at the pose, with every loop closed."""

    def close(self, qpos: np.ndarray) -> None:
        """Mend `qpos` after its driven joints were moved. Those give way only if they have to."""
        if (qpos[self._columns] != self._pose).any() and self._solve(qpos, self._passive) > TORN:
            self._solve(qpos, np.ones_like(self._passive))

    @cached_property
    def _data(self) -> mujoco.MjData:
        return mujoco.MjData(self._model)

    def _closed(self) -> np.ndarray:
        """From the nearest keyframe, which tells which way its author means each loop to fold."""
        model = self._model
        guesses = np.vstack((model.key_qpos, model.qpos0))
        qpos = guesses[abs(guesses[:, self._columns] - self._pose).max(1).argmin()]
        for first in model.jnt_qposadr[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE]:
            qpos[first : first + 7] = model.qpos0[first : first + 7]
        if (gap := self._follow(qpos, self._pose)) > TORN:
            rows = self._data.efc_type == mujoco.mjtConstraint.mjCNSTR_EQUALITY
            worst = self._data.efc_id[rows][abs(self._data.efc_pos[rows]).argmax()]
            raise ValueError(
                f"At the task's pose, the equality {model.equality(worst).name or int(worst)!r} "
                f"stays open by {gap:.3g} m or rad. Choose a pose that the linkage can reach."
            )
        return qpos

    def _follow(self, qpos: np.ndarray, angles: np.ndarray) -> float:
        """Take the driven joints to these angles little by little. Returns the last gap."""
        count = int(abs(angles - qpos[self._columns]).max() / MAX_STEP) + 2
        for stop in np.linspace(qpos[self._columns], angles, count):
            qpos[self._columns] = stop
            gap = self._solve(qpos, self._passive)
        return gap

    def _solve(self, qpos: np.ndarray, movable: np.ndarray) -> float:
        """Gauss-Newton, damped by the gap that is left, since a planar loop has spare rows."""
        ease = self._ease * movable
        for _ in range(MAX_ITERATIONS):
            gaps, jacobian = self._gaps(qpos)
            jacobian *= ease
            ridge = (gaps @ gaps + 1e-12) * np.eye(len(gaps))
            step = -ease * (np.linalg.solve(jacobian @ jacobian.T + ridge, gaps) @ jacobian)
            if (size := abs(step).max()) < CLOSED:
                break
            mujoco.mj_integratePos(self._model, qpos, step, min(MAX_STEP / size, 1.0))
        return float(abs(gaps).max(initial=0.0))

    def _gaps(self, qpos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each row of the equalities is from holding, and the Jacobian of that."""
        model, data = self._model, self._data
        data.qpos = qpos
        mujoco.mj_fwdKinematics(model, data)
        mujoco.mj_makeConstraint(model, data)
        columns = np.zeros((model.nv, data.nefc))
        for column, unit in zip(columns, np.eye(model.nv), strict=True):
            mujoco.mj_mulJacVec(model, data, column, unit)
        jacobian = columns.T[: data.ne] * ~self._carrying[data.efc_id[: data.ne]]
        return data.efc_pos[: data.ne].copy(), jacobian

    @cached_property
    def _carrying(self) -> np.ndarray:
        """(equalities, dofs): those that move both ends as one. They turn a gap, and close none."""
        model, both = self._model, np.zeros((self._model.neq, 2, self._model.nv), bool)
        for i, end in product(np.flatnonzero(np.isin(model.eq_type, _OF_BODIES)), range(2)):
            own = (model.eq_obj1id, model.eq_obj2id)[end][i]
            body = (
                model.site_bodyid[own] if model.eq_objtype[i] == mujoco.mjtObj.mjOBJ_SITE else own
            )
            while body:
                both[i, end] |= model.dof_bodyid == body
                body = model.body_parentid[body]
        return both[:, 0] & both[:, 1]

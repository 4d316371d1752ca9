"""Which joint or frame is the mirror image of which, from the geometry of the default pose.

The mirror is the xz plane of the robot's base. Two chains whose axes are each other's images in
one pose stay so in every pose, so that one is enough.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import mujoco
import numpy as np

FLIP = np.array([1.0, -1.0, 1.0])
PARALLEL = 0.995
"""The least cosine between axes that count as one."""
NEAR = 0.03
"""Points count as one within this share of the robot's reach. Real robots are not exact."""
KINDS = ("site", "geom", "body")
_HINGE, _SLIDE = int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)


class Frame(NamedTuple):
    """A site, a geom or a body, as seen from the base."""

    carrier: int
    """The last joint that moves it, or -1."""
    point: np.ndarray
    axes: np.ndarray
    """In its columns."""


class Symmetry:
    """Made before any draw changes the model. All else is worked out on first use."""

    def __init__(self, model: mujoco.MjModel, root: str, qpos: np.ndarray) -> None:
        self._model, data = model, mujoco.MjData(model)
        data.qpos = qpos
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        base = data.body(root)
        origin, axes = base.xpos, base.xmat.reshape(3, 3)
        self._frames = {
            kind: ((points - origin) @ axes, axes.T @ matrices.reshape(-1, 3, 3), bodies)
            for kind, points, matrices, bodies in (
                ("site", data.site_xpos, data.site_xmat, model.site_bodyid),
                ("geom", data.geom_xpos, data.geom_xmat, model.geom_bodyid),
                ("body", data.xpos, data.xmat, np.arange(model.nbody)),
            )
        }
        self._anchors, self._axes = (data.xanchor - origin) @ axes, data.xaxis @ axes
        self._loads = (data.subtree_com[model.jnt_bodyid] - origin) @ axes
        own = model.body_rootid == model.body_rootid[base.id]
        self._near = NEAR * np.linalg.norm(data.xipos[own] - origin, axis=1).max() + 1e-4

    def joint(self, name: str) -> tuple[str, int] | None:
        """A hinge's or a slide's twin, and the sign of its motion in the mirror."""
        own = self._model.joint(name).id
        if (other := self._twins[own]) is None:
            return None
        sign = round(self._axes[own] * FLIP @ self._axes[other])
        return self._model.joint(other).name, -sign if self._model.jnt_type[own] == _HINGE else sign

    def frame(self, name: str, kinds: Iterable[str] = KINDS) -> Frame | None:
        """The first of these kinds of element that has the name."""
        for kind in kinds:
            found = mujoco.mj_name2id(self._model, mujoco.mju_str2Type(kind), name)
            if found >= 0:
                points, axes, bodies = self._frames[kind]
                return Frame(self._carrier(bodies[found]), points[found], axes[found])
        return None

    def twin(self, name: str, among: Iterable[str]) -> str | None:
        """Of these frames, the one that lies where the mirror puts this one, and moves as it."""
        if (own := self.frame(name)) is None:
            return None
        gaps = {
            other: np.linalg.norm(own.point * FLIP - frame.point)
            for other in sorted(among, key=name.__ne__)  # Of frames in one place, itself first.
            if (frame := self.frame(other)) and self._twins[own.carrier] == frame.carrier
        }
        return min((n for n in gaps if gaps[n] < self._near), key=gaps.__getitem__, default=None)

    def own_axes(self, name: str, *, placed: bool) -> np.ndarray | None:
        """The signed permutation that mirrors a vector in a frame's own axes, if there is one.

        With `placed`, the vector also depends on where the frame is, as its velocity does.
        """
        frame = self.frame(name, ("site", "body"))
        if frame is None or self._twins[frame.carrier] != frame.carrier:
            return None
        matrix = frame.axes.T * FLIP @ frame.axes
        off_plane = placed and 2 * abs(frame.point[1]) > self._near
        return None if off_plane or abs(matrix).max(1).min() < PARALLEL else matrix.round()

    def _carrier(self, body: int) -> int:
        weld = self._model.body(self._model.body_weldid[body])
        return int(weld.jntadr[0] + weld.jntnum[0] - 1) if weld.jntnum[0] else -1

    @cached_property
    def _twins(self) -> dict[int, int | None]:
        """From the base outwards: a joint's twin hangs from the twin of its parent."""
        model = self._model
        parent_dofs = model.dof_parentid[model.jnt_dofadr]
        parents = np.where(parent_dofs < 0, -1, model.dof_jntid[parent_dofs]).tolist()
        anchors, axes, loads = self._anchors, self._axes, self._loads
        apart = (anchors * FLIP)[:, None] - anchors
        off_axis = np.linalg.norm(apart - (apart * axes).sum(-1)[..., None] * axes, axis=-1)
        parallel, distance = abs(axes * FLIP @ axes.T) > PARALLEL, np.linalg.norm(apart, axis=-1)
        kind = model.jnt_type[:, None]
        fits = (kind == kind.T) & np.select(
            [kind == _HINGE, kind == _SLIDE],
            [parallel & (off_axis < self._near), parallel],
            distance < self._near,
        )
        # A left and a right hip may share one axis. What they carry tells them apart.
        cost = np.where(fits, np.linalg.norm((loads * FLIP)[:, None] - loads, axis=-1), np.inf)
        cost += distance
        lopsided = (abs(loads[:, 1]) > 2 * self._near) & np.isin(model.jnt_type, (_HINGE, _SLIDE))
        cost[lopsided, lopsided] = np.inf  # Such a joint is not its own image.

        def best(joint: int, parent: int | None) -> int | None:
            own = np.where(np.array(parents) == parent, cost[joint], np.inf)
            return int(own.argmin()) if own.min() < np.inf else None

        twins: dict[int, int | None] = {-1: -1}
        for joint, parent in enumerate(parents):
            other = best(joint, twins[parent])
            twins[joint] = other if other is not None and best(other, parent) == joint else None
        return twins

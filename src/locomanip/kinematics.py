"""Inverse kinematics for any chain of hinges and slides, on both backends."""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from locomanip import sensors
from locomanip.core import Array, Sensor, State
from locomanip.maths import cross, damped_solve, rotate

_BODY = ("xbody",)
_HINGE, _SLIDE = int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)


def joint_step(xp: Any, jacobian: Array, error: Array, damping: Array = 0.05) -> Array:
    """The change of angles Jᵀ (J Jᵀ + damping² I)⁻¹ e that moves a tip by `error`.

    Pass all six rows of a `Chain`'s Jacobian with a shift in m and a rotation vector, or its first
    three with a shift alone. The damping keeps the step bounded near a singular pose.
    """
    return (damped_solve(xp, jacobian, error, damping)[..., None] * jacobian).sum(1)


def bounded_step(
    xp: Any, jacobian: Array, error: Array, down: Array, up: Array, damping: Array = 0.05
) -> Array:
    """A `joint_step` between `down` and `up`. The other joints make up for those that are held."""
    wanted = joint_step(xp, jacobian, error, damping)
    free = (down < wanted) & (wanted < up)
    held = wanted.clip(down, up) * ~free
    rest = error - (jacobian * held[:, None]).sum(-1)
    return (held + joint_step(xp, jacobian * free[:, None], rest, damping)).clip(down, up)


@dataclass(frozen=True)
class Chain:
    """The joints that move the frame `tip`, from the base outwards."""

    joints: tuple[str, ...]
    tip: str

    def jacobian(self, state: State) -> Array:
        """(worlds, 6, joints): the tip's velocity, then its angular one, in world axes."""
        xp = state.xp
        links, axes, anchors, slides = state.constant(self, lambda: self._look_up(state))
        turned = state.read(Sensor("framequat", links, types=_BODY, size=4))
        axes = rotate(xp, turned, axes)
        anchors = state.read(Sensor("framepos", links, types=_BODY)) + rotate(xp, turned, anchors)
        levers = sensors.position(state, self.tip)[:, None] - anchors
        columns = xp.concatenate((cross(xp, axes, levers), axes), -1)
        for slide in slides:
            columns[:, slide, :3], columns[:, slide, 3:] = axes[:, slide], 0.0
        return columns.mT

    def _look_up(self, state: State) -> tuple[tuple[str, ...], Array, Array, list[int]]:
        joints = [state.model.joint(name) for name in self.joints]
        links = [state.model.body(joint.bodyid[0]) for joint in joints]
        for joint, link in zip(joints, links, strict=True):
            if not link.name or link.jntnum[0] > 1 or joint.type[0] not in (_HINGE, _SLIDE):
                raise ValueError(
                    f"In a chain, {joint.name} has to be a hinge or a slide, and the only joint "
                    "of a body that has a name."
                )
        return (
            tuple(link.name for link in links),
            state.physics.asarray(np.array([joint.axis for joint in joints])),
            state.physics.asarray(np.array([joint.pos for joint in joints])),
            [i for i, joint in enumerate(joints) if joint.type[0] == _SLIDE],
        )

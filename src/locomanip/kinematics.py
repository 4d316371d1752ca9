"""Inverse kinematics for any chain of hinges, on both backends."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.core import Array, State
from locomanip.maths import cross, damped_solve, rotate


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
    """The hinges that move the frame `tip`, from the base outwards."""

    joints: tuple[str, ...]
    tip: str

    def jacobian(self, state: State) -> Array:
        """(worlds, 6, joints): the tip's velocity, then its angular one, in world axes."""
        xp = state.xp
        links, axes, anchors = state.constant(self, lambda: self._look_up(state))
        turned = sensors.orientation(state, links)
        axes = rotate(xp, turned, axes)
        anchors = sensors.position(state, links) + rotate(xp, turned, anchors)
        levers = sensors.position(state, self.tip)[:, None] - anchors
        return xp.concatenate((cross(xp, axes, levers), axes), -1).mT

    def _look_up(self, state: State) -> tuple[tuple[str, ...], Array, Array]:
        joints = [state.model.joint(name) for name in self.joints]
        return (
            tuple(state.model.body(joint.bodyid[0]).name for joint in joints),
            state.physics.asarray(np.array([joint.axis for joint in joints])),
            state.physics.asarray(np.array([joint.pos for joint in joints])),
        )

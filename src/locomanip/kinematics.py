"""Inverse kinematics for any chain of hinges, on both backends."""

from dataclasses import dataclass

import numpy as np

from locomanip import sensors
from locomanip.core import Array, State
from locomanip.maths import cross, damped_solve, rotate


@dataclass(frozen=True)
class Chain:
    """The hinges that move the frame `tip`, from the base outwards."""

    joints: tuple[str, ...]
    tip: str
    damping: float = 0.05
    """Keeps steps bounded near a singular pose."""

    def jacobian(self, state: State) -> Array:
        """(worlds, 6, joints): the tip's velocity, then its angular one, in world axes."""
        xp = state.xp
        links, axes, anchors = state.constant(self, lambda: self._look_up(state))
        turned = sensors.orientation(state, links)
        axes = rotate(xp, turned, axes)
        anchors = sensors.position(state, links) + rotate(xp, turned, anchors)
        levers = sensors.position(state, self.tip)[:, None] - anchors
        return xp.concatenate((cross(xp, axes, levers), axes), -1).mT

    def step(self, state: State, error: Array) -> Array:
        """The change of angles Jᵀ (J Jᵀ + damping² I)⁻¹ e that moves the tip by `error`.

        `error` is in world axes: (worlds, 3) in m, or (worlds, 6) with a rotation vector as well.
        """
        jacobian = self.jacobian(state)[:, : error.shape[1]]
        return (damped_solve(state.xp, jacobian, error, self.damping)[..., None] * jacobian).sum(1)

    def _look_up(self, state: State) -> tuple[tuple[str, ...], Array, Array]:
        joints = [state.model.joint(name) for name in self.joints]
        return (
            tuple(state.model.body(joint.bodyid[0]).name for joint in joints),
            state.physics.asarray(np.array([joint.axis for joint in joints])),
            state.physics.asarray(np.array([joint.pos for joint in joints])),
        )

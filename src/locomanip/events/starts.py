"""How an episode starts."""

import math
from dataclasses import dataclass

from locomanip.core import Array, State
from locomanip.maths import compose
from locomanip.sensors.joints import encoder_bias, free_qpos, joint_ranges


@dataclass(frozen=True)
class Scatter:
    """Shift a free body by up to `distance` m in x and y, and turn it by up to `yaw` rad."""

    body: str
    distance: float
    yaw: float = math.pi

    def __call__(self, state: State, mask: Array) -> None:
        xp, qpos = state.xp, free_qpos(state, self.body)
        qpos[:, :2] += state.uniform(-self.distance, self.distance, 2) * mask[:, None]
        half = state.uniform(-self.yaw / 2, self.yaw / 2)
        yaw = xp.hstack((xp.cos(half), 0 * half, 0 * half, xp.sin(half)))
        state.put(qpos[:, 3:], mask, compose(xp, yaw, qpos[:, 3:]))


@dataclass(frozen=True)
class ScatterJoints:
    """Scale each joint's start by up to `share`, and move it by up to `offset` rad, within range.

    The base starts `lift` higher, in m, to give the feet room.
    """

    share: float
    offset: float
    lift: float = 0.0

    def __call__(self, state: State, mask: Array) -> None:
        size = len(state.task.pose)
        angles = state.joint_pos + state.pose * state.uniform(-self.share, self.share, size)
        angles = angles + state.uniform(-self.offset, self.offset, size)
        state.put(state.qpos, mask, angles.clip(*joint_ranges(state)), state.joint_qpos)
        if self.lift:
            free_qpos(state, state.task.root)[:, 2] += self.lift * mask


@dataclass(frozen=True)
class FollowHeight:
    """Start free bodies as much higher as the model has moved `support` down from its parent."""

    support: str
    bodies: tuple[str, ...]
    nominal: float
    """The support's nominal height in its parent's frame, in m."""

    def __call__(self, state: State, mask: Array) -> None:
        height = state.field("body_pos")[:, state.model.body(self.support).id, 2]
        for body in self.bodies:
            free_qpos(state, body)[:, 2] += (self.nominal - height) * mask


@dataclass(frozen=True)
class EncoderBias:
    """Offset each joint encoder by up to `limit`, in rad, for the episode."""

    limit: float

    def __call__(self, state: State, mask: Array) -> None:
        bias = encoder_bias(state)
        state.put(bias, mask, state.uniform(-self.limit, self.limit, bias.shape[1]))

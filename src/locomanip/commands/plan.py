"""The commands that a planner's action sets: a gripper target, a width, a touch and a velocity.

The target is held in the world's frame, so that it stays put while the base sways or walks.
"""

from dataclasses import dataclass

from locomanip import sensors
from locomanip.commands.gripper import POSE_AND_PREVIEW, PREVIEW
from locomanip.core import Array, Slots, State
from locomanip.maths import compose, from_vector, to_euler, turn
from locomanip.sensors.ground import heading

TOUCH = "touch"
"""The name under which tasks hold the descriptor that a pad should read."""
TOUCH_SLOTS = Slots(("area", "angle", "u", "v"))
PLAN_PERIOD = 0.1
"""Seconds between two targets."""
FIRST_TARGET = "the gripper's first target"


def target(state: State) -> Array:
    """(worlds, 7): the position and quaternion that the gripper is to have when the period ends."""
    state.need(FIRST_TARGET)
    return state.memory(target, 7)


def planned(state: State) -> Array:
    """(worlds, 8): the width, the touch and the velocity."""
    return state.memory(planned, 8)


def _motion(state: State) -> Array:
    return state.memory(_motion, 6)


def move_target(state: State, mask: Array, shift: Array, rotation: Array) -> None:
    """Let the target glide by a shift and a rotation vector, in world axes, over this period."""
    xp, pose = state.xp, target(state)
    turned = compose(xp, from_vector(xp, rotation), pose[:, 3:])
    state.put(pose, mask, xp.hstack((pose[:, :3] + shift, turned)))
    state.put(_motion(state), mask, xp.hstack((shift, rotation)))


@dataclass(frozen=True)
class GlidingTarget:
    """The gripper command on its way to the target."""

    def __call__(self, state: State) -> Array:
        xp, pose, period = state.xp, target(state)[:, None], round(PLAN_PERIOD / state.dt)
        shares = state.array((1 / period - 1, 1 / period - 1 + PREVIEW / PLAN_PERIOD))
        shares = (state.steps % period / period)[:, None] + shares
        motion = shares[..., None] * _motion(state)[:, None]
        base = sensors.position(state, state.task.root) * state.array((1.0, 1.0, 0.0))
        yaw = heading(state)[:, None]
        points = turn(xp, -yaw, pose[..., :3] + motion[..., :3] - base[:, None])
        angles = to_euler(xp, compose(xp, from_vector(xp, motion[..., 3:]), pose[..., 3:]))
        angles[..., 2] -= yaw
        return xp.concatenate((points, angles), -1).reshape(-1, 12)

    def slots(self, state: State) -> Slots:
        """The pose, and its preview."""
        return POSE_AND_PREVIEW


@dataclass(frozen=True)
class Planned:
    """A command that is read from `planned`, starting at the column `first`."""

    first: int
    names: Slots

    def __call__(self, state: State) -> Array:
        return planned(state)[:, self.first : self.first + len(self.names.names)]

    def slots(self, state: State) -> Slots:
        """Its `names`."""
        return self.names

"""The reachability rule: walk only when the gripper's coming targets are out of easy reach."""

from dataclasses import dataclass
from typing import Any

from locomanip import sensors
from locomanip.commands.velocity import VELOCITY_SLOTS
from locomanip.core import Array, Slots, State, Term
from locomanip.maths import length, turn
from locomanip.robots import go2_d1
from locomanip.sensors.ground import heading

HORIZON = 16
"""The steps of a plan, which the rule's gain suits."""
EASY_REACH = 0.47
"""70% of the D1's reach, in m, which leaves room to turn the gripper."""


def base_velocity(
    xp: Any,
    targets: Array,
    moving: Array,
    *,
    reach: Array = EASY_REACH,
    shoulder: tuple[float, float] = go2_d1.SHOULDER[:2],
    gain: float = 0.5,
    speeds: tuple[float, float] = (0.3, 0.8),
    start: float = 0.1,
) -> Array:
    """A velocity command (..., 3) towards the targets' overshoots, added up as vectors.

    Args:
        xp: `numpy` or `torch`.
        targets: (..., horizon, 2 or more), in m in the stance frame. Only x and y count. The
            defaults suit a horizon of 16.
        moving: (...): whether the last command was to move. Then it goes on until none overshoots.
        reach: A target overshoots by how much further than this it is from `shoulder`, in m. It
            may differ by world.
        shoulder: In the stance frame.
        gain: From the summed overshoot to a speed, in 1/s.
        speeds: The slowest and the fastest walk, in m/s.
        start: A robot at rest sets off once the summed overshoot is over this, in m.
    """
    offsets = xp.stack([targets[..., i] - shoulder[i] for i in range(2)], -1)
    distances = length(offsets).clip(1e-9, None)
    reach = reach[..., None] if getattr(reach, "ndim", 0) else reach
    total = (offsets * (1 - reach / distances).clip(0.0, None)[..., None]).sum(-2)
    size = length(total)
    walks = (size > start) | (moving & (size > 0))
    velocity = total * ((gain * size).clip(*speeds) * walks / size.clip(1e-9, None))[..., None]
    return xp.concatenate((velocity, xp.zeros_like(velocity[..., :1])), -1)


def walk_to_work(xp: Any, targets: Array, base: Array, moving: Array) -> Array:
    """`base_velocity` for work on a fixture, from targets in the world and the base's (x, y, yaw).

    The gripper has to face its work, so the easy reach is a disc ahead of the robot. The base
    rests while the targets stay within 0.3 m of its middle, and else walks until within 0.07 m.
    """
    away = targets - xp.concatenate((base[..., :2], 0 * base[..., :1]), -1)[..., None, :]
    seen, reach = turn(xp, -base[..., 2:3], away), xp.where(moving, 0.07, 0.3)
    return base_velocity(xp, seen, moving, reach=reach, shoulder=(0.53, 0.0))


@dataclass(frozen=True)
class WalkIntoReach:
    """The velocity command that `base_velocity` gives for some points in the world."""

    targets: Term
    """Gives (worlds, horizon, 3), in m."""
    reach: float = EASY_REACH

    def __call__(self, state: State) -> Array:
        away = self.targets(state) - sensors.position(state, state.task.root)[:, None]
        targets, moving = turn(state.xp, -heading(state)[:, None], away), state.memory(self)
        velocity = base_velocity(state.xp, targets, moving > 0, reach=self.reach)
        moving[:] = length(velocity)
        return velocity

    def slots(self, state: State) -> Slots:
        """Forward, leftward and yaw rate."""
        return VELOCITY_SLOTS

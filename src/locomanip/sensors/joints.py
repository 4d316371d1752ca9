"""What the robot's joints report."""

from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from locomanip.core import Array, Sensor, Slots, State
from locomanip.robots.actuators import joint_range


def joint_index(state: State, joints: tuple[str, ...]) -> Any:
    """An index for these joints' columns in `state.joint_pos` and its like."""

    def look_up() -> Any:
        pose = list(state.task.pose)
        if unknown := [joint for joint in joints if joint not in pose]:
            raise ValueError(f"The task's pose has no {unknown[0]!r}. It has: {', '.join(pose)}.")
        return state.index([pose.index(joint) for joint in joints])

    return state.constant((joint_index, joints), look_up)


def of_joints(state: State, values: Array, joints: tuple[str, ...] | None) -> Array:
    """These joints' columns of `state.joint_pos` or its like, or with None all of them."""
    if not joints:
        return values
    columns = values[..., index := joint_index(state, joints)]
    # NumPy gathers by columns, and would then sum a row in an order that depends on the batch.
    return columns if isinstance(index, slice) else columns.reshape(-1).reshape(columns.shape)


def qpos_index(state: State, joints: tuple[str, ...]) -> Any:
    """An index for these hinges' or slides' columns in `qpos`."""
    return state.constant(
        (qpos_index, joints), lambda: state.index([state.model.joint(j).qposadr[0] for j in joints])
    )


def free_qpos(state: State, body: str) -> Array:
    """The position and quaternion of a body that has a free joint, as a view of `qpos`."""
    start, _ = state.constant((_free_joint, body), lambda: _free_joint(state, body))
    return state.qpos[:, start : start + 7]


def free_qvel(state: State, body: str) -> Array:
    """Likewise its velocity in world axes, and its angular velocity in its own."""
    _, start = state.constant((_free_joint, body), lambda: _free_joint(state, body))
    return state.qvel[:, start : start + 6]


def _free_joint(state: State, body: str) -> tuple[int, int]:
    """Where it starts in `qpos` and in `qvel`."""
    joint = int(state.model.body(body).jntadr[0])
    if joint < 0 or state.model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_FREE:
        raise ValueError(f"The body {body!r} has no free joint.")
    return int(state.model.jnt_qposadr[joint]), int(state.model.jnt_dofadr[joint])


def joint_ranges(state: State) -> Array:
    """(2, joints): the lower and the upper limits, in rad. Infinite where there are none."""
    ranges = (joint_range(state.model, name) for name in state.task.pose)
    return state.constant(joint_ranges, lambda: state.physics.asarray(np.array([*ranges]).T))


def finite_ranges(state: State, joints: tuple[str, ...]) -> Array:
    """The same of these joints, for a term that means nothing without limits."""
    if state.dry_run and (free := [j for j in joints if not state.model.joint(j).limited[0]]):
        raise ValueError(f"{', '.join(free)} must be limited to a range.")
    return joint_ranges(state)[:, joint_index(state, joints)]


def encoder_bias(state: State) -> Array:
    """(worlds, joints): what each encoder reads too much in this episode, in rad."""
    return state.memory(encoder_bias, len(state.task.pose))


def joint_torque(state: State, *, substeps: bool = False) -> Array:
    """(worlds, joints): the torque of all motors on each joint, after gears and limits, in N m."""
    sensor = Sensor("jointactuatorfrc", tuple(state.task.pose), types=("joint",), size=1)
    return state.read(sensor, substeps=substeps)[..., 0]


def motor_power(state: State) -> Array:
    """(worlds,): Σ max(τ q̇, 0), as a mean over the substeps, in W."""
    speed = Sensor("jointvel", tuple(state.task.pose), types=("joint",), size=1)
    power = joint_torque(state, substeps=True) * state.read(speed, substeps=True)[..., 0]
    return power.clip(0.0, None).sum(-1).mean(-1)


def joint_slots(state: State, joints: Iterable[str] | None = None) -> Slots:
    """One slot per joint, for its speed or its offset from the default pose."""
    names = tuple(joints or state.task.pose)
    images = [state.symmetry.joint(name) for name in names]
    if lone := [name for name, image in zip(names, images, strict=True) if image is None]:
        obstacle = (
            f"in the default pose, no joint is the image of {', '.join(lone)} in the xz plane "
            f"of {state.task.root!r}."
        )
        return Slots(names, obstacle=obstacle)
    twins, signs = zip(*filter(None, images), strict=True)
    return Slots(names, signs, twins)


def angle_slots(state: State, joints: Iterable[str] | None = None) -> Slots:
    """The same for the angle itself, which mirrors only if the twins' zeros do."""
    slots, pose = joint_slots(state, joints), state.task.pose
    for name, sign, twin in zip(slots.names, slots.signs or (), slots.twins or (), strict=False):
        if twin and twin in pose and abs(pose[name] - sign * pose[twin]) > 0.01:
            return Slots(slots.names, obstacle=f"{name} and {twin} have their zeros elsewhere.")
    return slots

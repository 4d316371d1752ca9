"""What the robot's joints report."""

from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from locomanip.core import AXIAL, Array, Sensor, Slots, State
from locomanip.core.slots import twin


def joint_index(state: State, joints: tuple[str, ...]) -> Any:
    """An index for these joints' columns in `state.joint_pos` and its like."""
    return state.constant(
        ("joints", joints), lambda: state.index([list(state.task.pose).index(j) for j in joints])
    )


def actuator_index(state: State, joints: tuple[str, ...]) -> Any:
    """An index for the columns in `ctrl` that hold these joints' targets."""
    return state.constant(
        ("actuators", joints), lambda: state.index([_servo(state.model, j) for j in joints])
    )


def _servo(model: mujoco.MjModel, joint: str) -> int:
    """Any other actuator would take an angle for a torque or a speed, with no error."""
    found = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_ACTUATOR, joint)
    if found < 0 or not model.actuator_biastype[found] or not model.actuator_biasprm[found, 1]:
        raise ValueError(
            f"The joint {joint!r} needs a position actuator of the same name. "
            "`locomanip.robots.add_servos` gives a model those."
        )
    return found


def qpos_index(state: State, joints: tuple[str, ...]) -> Any:
    """An index for these hinges' or slides' columns in `qpos`."""
    return state.constant(
        ("qpos", joints), lambda: state.index([state.model.joint(j).qposadr[0] for j in joints])
    )


def free_qpos(state: State, body: str) -> Array:
    """The position and quaternion of a body that has a free joint, as a view of `qpos`."""
    start = state.model.joint(state.model.body(body).jntadr[0]).qposadr[0]
    return state.qpos[:, start : start + 7]


def joint_ranges(state: State) -> Array:
    """(2, joints): the lower and the upper limits, in rad."""
    ranges = (state.model.joint(name).range for name in state.task.pose)
    return state.constant("joint ranges", lambda: state.physics.asarray(np.array([*ranges]).T))


def torque_limits(state: State) -> Array:
    """(joints,): the most that each motor gives, in N m."""
    limits = (state.model.actuator(name).forcerange[1] for name in state.task.pose)
    return state.constant("torque limits", lambda: state.array(tuple(limits)))


def encoder_bias(state: State) -> Array:
    """(worlds, joints): what each encoder reads too much in this episode, in rad."""
    return state.memory("encoder bias", len(state.task.pose))


def joint_torque(state: State, *, substeps: bool = False) -> Array:
    """(worlds, joints): the motors' torques, in N m."""
    sensor = Sensor("actuatorfrc", tuple(state.task.pose), types=("actuator",), size=1)
    return state.read(sensor, substeps=substeps)[..., 0]


def motor_power(state: State) -> Array:
    """(worlds,): Σ max(τ q̇, 0), as a mean over the substeps, in W."""
    speed = Sensor("jointvel", tuple(state.task.pose), types=("joint",), size=1)
    power = joint_torque(state, substeps=True) * state.read(speed, substeps=True)[..., 0]
    return power.clip(0.0, None).sum(-1).mean(-1)


def joint_slots(state: State, joints: Iterable[str] | None = None) -> Slots:
    """One slot per hinge. Its sign in the mirror follows from its axis and its twin's."""
    names, joint = tuple(joints or state.task.pose), state.model.joint
    if any(twin(name) not in state.task.pose for name in names):
        return Slots(names)
    signs = (round(joint(name).axis * AXIAL.signs @ joint(twin(name)).axis) for name in names)
    return Slots(names, tuple(signs))

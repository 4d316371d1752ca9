"""The targets and limits of the joints' position actuators."""

from typing import Any

import mujoco
import numpy as np

from locomanip.core import Array, State
from locomanip.robots.actuators import Servo, find_servo, servo, torque_range


def servos(state: State, joints: tuple[str, ...]) -> list[Servo]:
    """As the model has them when the env is built, before any draw."""
    return state.constant((servos, joints), lambda: [servo(state.model, name) for name in joints])


def joint_targets(state: State, joints: tuple[str, ...]) -> Array:
    """(worlds, joints): the angles that the servos aim for."""
    columns, slope, offset = _controls(state, joints)
    ctrl = state.data("ctrl")[:, columns]
    return ctrl if slope is None else (ctrl - offset) / slope


def set_targets(state: State, joints: tuple[str, ...], angles: Array, mask: Array = None) -> None:
    """Aim the servos at these angles, in all worlds or in the masked ones."""
    columns, slope, offset = _controls(state, joints)
    ctrl = angles if slope is None else angles * slope + offset
    if mask is None:
        state.data("ctrl")[:, columns] = ctrl
    else:
        state.put(state.data("ctrl"), mask, ctrl, columns)


def torque_ranges(state: State) -> Array:
    """(2, joints): the least and the most torque on each joint, in N m. They may be infinite."""

    def look_up() -> Array:
        ranges = [torque_range(state.model, joint) for joint in state.task.pose]
        return state.physics.asarray(np.transpose(ranges))

    return state.constant(torque_ranges, look_up)


def rest_at_pose(state: State, mask: Array, driven: tuple[str, ...]) -> None:
    """Start the servos as if they had long held the default pose. MuJoCo starts them at zero.

    That is the targets of the joints that no action drives, and every filter and delay line.
    """
    for name, columns, values in state.constant(rest_at_pose, lambda: _at_rest(state, driven)):
        state.put(state.data(name), mask, values, columns)


def _at_rest(state: State, driven: tuple[str, ...]) -> list[tuple[str, Any, Array]]:
    """The fields of `MjData` that this changes, each with its columns and their values."""
    model, blank, data = state.model, mujoco.MjData(state.model), mujoco.MjData(state.model)
    for joint, angle in state.task.pose.items():
        if (own := find_servo(model, joint)) is None:
            continue
        ctrl = own.slope * angle + own.offset
        data.ctrl[own.column] = ctrl * (joint not in driven)
        if own.lags:
            data.act[model.actuator_actadr[own.id]] = ctrl
        if model.actuator_delay[own.id]:
            past = np.zeros((model.actuator_history[own.id, 0], model.actuator_ctrlnum[own.id]))
            past[:, 0] = ctrl
            mujoco.mj_initCtrlHistory(model, data, own.id, None, past)
    changes = []
    for name in ("ctrl", "act", "history"):
        values = getattr(data, name)
        if columns := np.flatnonzero(values != getattr(blank, name)).tolist():
            changes.append((name, state.index(columns), state.physics.asarray(values[columns])))
    return changes


def _controls(state: State, joints: tuple[str, ...]) -> tuple[Any, Array, Array]:
    """The columns, slopes and offsets. The last two are None where `ctrl` is the target itself."""

    def look_up() -> tuple[Any, Array, Array]:
        columns, *maps = zip(
            *((s.column, s.slope, s.offset) for s in servos(state, joints)), strict=True
        )
        plain = np.allclose(np.transpose(maps), (1, 0), 1e-12, 0)
        slope, offset = (None, None) if plain else map(state.array, maps)
        return state.index(columns), slope, offset

    return state.constant((_controls, joints), look_up)

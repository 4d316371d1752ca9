"""A joint's position actuator in the joint's own terms, whatever its name, gear and gains.

MuJoCo's force is gain ctrl + b0 + b1 length + b2 velocity. The length is gear q, and the torque
gear times that force. Terms see the same as torque = kp (target - q) - kd dq.
"""

import math
from typing import NamedTuple

import mujoco
import numpy as np

ON_JOINT = mujoco.mjtTrn.mjTRN_JOINT, mujoco.mjtTrn.mjTRN_JOINTINPARENT
UNLIMITED = -math.inf, math.inf
_GAIN, _DYN = mujoco.mjtGain, mujoco.mjtDyn


class Servo(NamedTuple):
    """In rad and N m, or for a slide in m and N."""

    id: int
    column: int
    """Where `ctrl` holds `slope` times its target, plus `offset`."""
    slope: float
    offset: float
    kp: float
    kd: float
    target_range: tuple[float, float]
    """What its `ctrlrange` leaves of the targets."""
    torque_range: tuple[float, float]
    lags: bool
    """Whether its first activation is the control that it has caught up with."""


def find_servo(model: mujoco.MjModel, joint: str) -> Servo | None:
    """None if the joint has no position actuator, or several and none of its own name."""
    own = actuators_on(model, joint)
    found = [i for i in own if _takes_angles(model, i)]
    if len(found) > 1:
        found = [i for i in found if model.actuator(i).name == joint]
    if not found:
        return None
    (i,) = found
    bias, gear, column = model.actuator_biasprm[i], _gear(model, i), model.actuator_ctrladr[i]
    gain = (
        -bias[1] if model.actuator_gaintype[i] == _GAIN.mjGAIN_PID else model.actuator_gainprm[i, 0]
    )
    slope, offset = float(-bias[1] * gear / gain), float(0.0 - bias[0] / gain)
    # A velocity actuator beside it, left at zero, is a damper.
    dampers = [j for j in own if model.actuator_biastype[j] == mujoco.mjtBias.mjBIAS_AFFINE]
    kd = sum(-model.actuator_biasprm[j, 2] * _gear(model, j) ** 2 for j in dampers)
    clamped = model.actuator_ctrllimited[column] and not _disabled(model, "CLAMPCTRL")
    targets = (
        _ordered((model.actuator_ctrlrange[column] - offset) / slope) if clamped else UNLIMITED
    )
    kp, torques = float(-bias[1] * gear**2), torque_range(model, joint)
    integrating = model.actuator_dyntype[i] == _DYN.mjDYN_PID and not model.actuator_dynprm[i, 1]
    lags = bool(model.actuator_actnum[i] and not integrating)
    return Servo(i, int(column), slope, offset, kp, float(kd), targets, torques, lags)


def servo(model: mujoco.MjModel, joint: str) -> Servo:
    """Any other actuator would take an angle for a torque or a speed, with no error."""
    if (found := find_servo(model, joint)) is None:
        raise ValueError(
            f"The joint {joint!r} needs a position actuator: one only, and not disabled. "
            "`locomanip.robots.add_servos` gives a model those."
        )
    return found


def torque_range(model: mujoco.MjModel, joint: str) -> tuple[float, float]:
    """What its actuators' `forcerange` and its own `actuatorfrcrange` leave. It may be infinite."""
    actuators = actuators_on(model, joint)
    biased = [i for i in actuators if model.actuator_biastype[i]]  # Idle motors beside them add 0.
    ranges = [
        _ordered(model.actuator_forcerange[i] * _gear(model, i))
        if model.actuator_forcelimited[i]
        else UNLIMITED
        for i in biased or actuators
    ]
    own = model.joint(joint).id
    cap = model.jnt_actfrcrange[own] if model.jnt_actfrclimited[own] else UNLIMITED
    return _ordered(np.sum(ranges or [UNLIMITED], 0).clip(*cap))


def joint_range(model: mujoco.MjModel, joint: str) -> tuple[float, float]:
    """Its limits, which are infinite unless it is `limited`."""
    own = model.joint(joint)
    return _ordered(own.range) if own.limited[0] else UNLIMITED


def actuators_on(model: mujoco.MjModel, joint: str) -> list[int]:
    """Those that drive this joint, and are not disabled."""
    on_joint = np.isin(model.actuator_trntype, [int(kind) for kind in ON_JOINT])
    own = np.flatnonzero(on_joint & (model.actuator_trnid[:, 0] == model.joint(joint).id)).tolist()
    off = model.opt.disableactuator
    groups = {i: int(model.actuator_group[i]) for i in own if not _disabled(model, "ACTUATION")}
    return [i for i, group in groups.items() if not (0 <= group <= 30 and off >> group & 1)]


def _takes_angles(model: mujoco.MjModel, i: int) -> bool:
    """An `intvelocity` actuator has a servo's gains too, but takes a speed."""
    kind, gains = model.actuator_gaintype[i], model.actuator_gainprm[i]
    if kind == _GAIN.mjGAIN_PID:
        steady = model.actuator_ctrlspec[i] & int(mujoco.mjtCtrlInput.mjINPUT_POS)
    else:
        fixed = kind == _GAIN.mjGAIN_FIXED or (kind == _GAIN.mjGAIN_AFFINE and not gains[1:3].any())
        lagging = _DYN.mjDYN_NONE, _DYN.mjDYN_FILTER, _DYN.mjDYN_FILTEREXACT
        steady = fixed and gains[0] and int(model.actuator_dyntype[i]) in map(int, lagging)
    affine = model.actuator_biastype[i] == mujoco.mjtBias.mjBIAS_AFFINE
    return bool(steady and affine and model.actuator_biasprm[i, 1] < 0 and _gear(model, i))


def _gear(model: mujoco.MjModel, actuator: int) -> float:
    return float(model.actuator_gear[model.actuator_outadr[actuator], 0])


def _disabled(model: mujoco.MjModel, flag: str) -> bool:
    return bool(model.opt.disableflags & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}")))


def _ordered(ends: np.ndarray) -> tuple[float, float]:
    return float(ends.min()), float(ends.max())

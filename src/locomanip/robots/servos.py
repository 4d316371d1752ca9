"""Making a user's own model fit the terms, which drive joints through position actuators."""

from collections.abc import Iterable, Mapping

import mujoco
import numpy as np

from locomanip.core.names import by_pattern
from locomanip.robots.actuators import ON_JOINT

Gain = float | Mapping[str, float]
_TRN = mujoco.mjtTrn


def add_servos(
    spec: mujoco.MjSpec, joints: Iterable[str], *, kp: Gain, kd: Gain, torque_limit: Gain
) -> None:
    """Replace whatever drives the joints with position actuators that have the joints' names.

    Each gain is one number, or numbers by pattern, as in `{"hip|thigh": 20, "calf": 40}`. A joint
    keeps its old motors' armature, damping and delay.
    """
    joints, gains = list(joints), {}
    for name, gain in {"kp": kp, "kd": kd, "torque_limit": torque_limit}.items():
        gains[name] = by_pattern(gain if isinstance(gain, Mapping) else {"": gain}, joints)
        if unset := [joint for joint, value in gains[name].items() if not value > 0]:
            raise ValueError(f"{name} must be above zero, but is not for {', '.join(unset)}.")
    if unknown := [joint for joint in joints if spec.joint(joint) is None]:
        valid = ", ".join(joint.name for joint in spec.joints if joint.name)
        raise ValueError(f"The model has no joint {', '.join(unknown)}. It has: {valid}.")

    replaced = _drivers(spec, joints)
    names = {(mujoco.mjtObj.mjOBJ_ACTUATOR, actuator.name) for actuator in replaced}
    servos = {}
    for joint in joints:
        old = [own for own in replaced if own.trntype in ON_JOINT and own.target == joint]
        servos[joint] = {
            "armature": sum(own.armature * own.gear[0] ** 2 for own in old),
            "damping": sum((own.damping * own.gear[0] ** 2 for own in old), np.zeros(3)),
            "delay": max((own.delay for own in old), default=0.0),
            "nsample": max((own.nsample for own in old), default=0),
        }
    for element in (*(s for s in spec.sensors if (s.objtype, s.objname) in names), *replaced):
        spec.delete(element)
    for key in spec.keys:  # They are for the old actuators.
        key.ctrl, key.act = [], []
    for joint, kept in servos.items():
        name = "" if spec.actuator(joint) else joint
        servo = spec.add_actuator(name=name, target=joint, trntype=_TRN.mjTRN_JOINT, **kept)
        servo.set_to_position(kp=gains["kp"][joint], kv=gains["kd"][joint])
        limit = gains["torque_limit"][joint]
        servo.forcerange, servo.forcelimited = (-limit, limit), True
        # Not the model's own defaults:
        servo.ctrlrange, servo.ctrllimited, servo.gear[0] = (0, 0), False, 1
        servo.actrange, servo.actlimited, servo.biasprm[0] = (0, 0), False, 0


def _drivers(spec: mujoco.MjSpec, joints: list[str]) -> list[mujoco.MjsActuator]:
    """The actuators whose length these joints change: their own, and tendons' and cranks'."""
    model = spec.copy().compile()
    data, moved = mujoco.MjData(model), np.zeros((model.nout, model.nv), bool)
    for step in np.random.default_rng(0).uniform(-0.3, 0.3, (2, model.nv)):  # Off any dead centre.
        mujoco.mj_integratePos(model, data.qpos, step, 1.0)
        mujoco.mj_fwdKinematics(model, data)
        mujoco.mj_transmission(model, data)
        arms = np.zeros(moved.shape)
        sparse = data.moment_rownnz, data.moment_rowadr, data.moment_colind
        mujoco.mju_sparse2dense(arms, data.actuator_moment, *sparse)
        moved |= abs(arms) > 1e-9
    drivers = []
    for actuator, row in zip(spec.actuators, model.actuator_outadr, strict=True):
        if actuator.trntype in (_TRN.mjTRN_BODY, _TRN.mjTRN_SITE) and not actuator.refsite:
            continue  # A thruster or an adhesive pad has no length.
        own = {model.joint(joint).name for joint in model.dof_jntid[moved[row]]}
        if own & set(joints) and (others := own - set(joints)):
            raise ValueError(
                f"The actuator {actuator.name!r} also drives {', '.join(sorted(others))}. Give "
                "those joints servos too, or delete that actuator first."
            )
        if own & set(joints):
            drivers.append(actuator)
    return drivers

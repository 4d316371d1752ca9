"""Making a user's own model fit the terms, which drive joints through position actuators."""

from collections.abc import Iterable, Mapping

import mujoco

from locomanip.core.names import by_pattern

Gain = float | Mapping[str, float]


def add_servos(
    spec: mujoco.MjSpec, joints: Iterable[str], *, kp: Gain, kd: Gain, torque_limit: Gain
) -> None:
    """Replace the joints' actuators with position actuators that have the joints' names.

    Each gain is one number, or numbers by pattern, as in `{"hip|thigh": 20, "calf": 40}`.
    """
    joints, gains = list(joints), {}
    for name, gain in {"kp": kp, "kd": kd, "torque_limit": torque_limit}.items():
        gains[name] = by_pattern(gain if isinstance(gain, Mapping) else {"": gain}, joints)
        if unset := [joint for joint, value in gains[name].items() if not value > 0]:
            raise ValueError(f"{name} must be above zero, but is not for {', '.join(unset)}.")
    replaced = [actuator for actuator in spec.actuators if actuator.target in joints]
    names = {(mujoco.mjtObj.mjOBJ_ACTUATOR, actuator.name) for actuator in replaced}
    for element in (*(s for s in spec.sensors if (s.objtype, s.objname) in names), *replaced):
        spec.delete(element)
    for joint in joints:
        servo = spec.add_actuator(name=joint, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=gains["kp"][joint], kv=gains["kd"][joint])
        limit = gains["torque_limit"][joint]
        servo.forcerange, servo.forcelimited = (-limit, limit), True
        servo.ctrlrange, servo.ctrllimited, servo.gear[0] = (0, 0), False, 1  # Not the model's own.

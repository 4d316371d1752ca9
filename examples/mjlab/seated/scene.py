"""The scene that `locomanip export` writes, taken apart into mjlab's entities and settings."""

from functools import partial
from pathlib import Path

import mujoco
from mjlab.actuator import XmlActuatorCfg
from mjlab.entity import EntityArticulationInfoCfg, EntityCfg
from mjlab.sim import MujocoCfg, SimulationCfg

PATH = Path(__file__).parents[1] / "scene.xml"
ROOTS = {"robot": "pelvis", "chair": "seat"}


def whole() -> mujoco.MjSpec:
    """As it was exported. MuJoCo 3 does not know that an actuator can say what its input is."""
    if not PATH.exists():
        raise FileNotFoundError(f"First run `locomanip export G1Seated-v0 {PATH}`.")
    return mujoco.MjSpec.from_string(PATH.read_text(encoding="utf-8").replace(' input="pos"', ""))


def part(entity: str) -> mujoco.MjSpec:
    """One free body and all below it. mjlab brings its own floor and sensors."""
    spec = whole()
    for element in (*spec.sensors, *spec.keys, *spec.lights, spec.geom("floor")):
        spec.delete(element)
    for other in set(ROOTS.values()) - {ROOTS[entity]}:
        spec.delete(spec.body(other))
    blank = mujoco.MjSpec()  # mjlab warns of settings that it cannot take over.
    spec.option, spec.visual, spec.nkey = blank.option, blank.visual, 0
    if entity == "robot":
        momentum, body = mujoco.mjtSensor.mjSENS_SUBTREEANGMOM, mujoco.mjtObj.mjOBJ_BODY
        spec.add_sensor(name="momentum", type=momentum, objtype=body, objname=ROOTS[entity])
    else:  # mjlab's own keyframe has no room for ball joints.
        spec.add_key(qpos=spec.compile().qpos0)
    return spec


def entities(model: mujoco.MjModel) -> dict[str, EntityCfg]:
    """Both start as in the keyframe `start`."""
    start, joints = model.key("start").qpos, map(model.joint, action_scale(model))
    pose = {joint.name: float(start[joint.qposadr[0]]) for joint in joints}
    places = {entity: tuple(model.body(root).pos.tolist()) for entity, root in ROOTS.items()}
    motors = XmlActuatorCfg(target_names_expr=(".*_joint",))
    return {
        "robot": EntityCfg(
            spec_fn=partial(part, "robot"),
            init_state=EntityCfg.InitialStateCfg(pos=places["robot"], joint_pos=pose),
            articulation=EntityArticulationInfoCfg((motors,), soft_joint_pos_limit_factor=0.9),
        ),
        "chair": EntityCfg(
            spec_fn=partial(part, "chair"),
            init_state=EntityCfg.InitialStateCfg(pos=places["chair"], joint_pos=None),
        ),
    }


def action_scale(model: mujoco.MjModel) -> dict[str, float]:
    """An action of 1 is the error, in rad, at which a joint's motor saturates."""
    motors = map(model.actuator, range(model.nu))
    return {motor.name: float(motor.forcerange[1] / motor.gainprm[0]) for motor in motors}


def simulation(model: mujoco.MjModel) -> SimulationCfg:
    """The scene's solver settings, which mjlab would replace with its own."""
    numbers = "timestep", "impratio", "iterations", "tolerance", "ls_iterations", "ccd_iterations"
    options = MujocoCfg(
        cone="elliptic",
        jacobian="sparse",
        disableflags=("island", "multiccd"),
        **{name: getattr(model.opt, name) for name in numbers},
    )
    return SimulationCfg(nconmax=48, njmax=256, mujoco=options)

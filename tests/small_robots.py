"""Tasks around small models, written as other people write theirs."""

from functools import partial

import mujoco

from locomanip import observations
from locomanip.actions.joints import JointTargets
from locomanip.core import Observation, Task
from locomanip.core.env import TaskEnv
from locomanip.robots import add_servos

FLOATING = """<mujoco><compiler angle="radian"/>
  <option gravity="{gravity}" integrator="implicitfast" timestep="0.005"/>
  <default><joint axis="0 1 0" armature=".01"/><geom size=".03" contype="0" conaffinity="0"/>
    {defaults}</default>
  <worldbody><geom name="floor" type="plane" size="0 0 1" pos="0 0 {floor}" contype="1"/>
    <body name="base" pos="0 0 1" {base}>{root}<geom size=".2"/>{limbs}</body></worldbody>
  {rest}</mujoco>"""
LEG = """<body name="thigh" pos="0 0 -.3"><joint name="hip" {}/><geom pos="0 0 -.1"/>
  <body name="shin" pos="0 0 -.2"><joint name="knee"/><geom pos="0 0 -.1"/></body></body>"""


def model(limbs, rest="", **parts):
    plain = {"gravity": "0 0 0", "defaults": "", "floor": 0, "base": "", "root": "<freejoint/>"}
    return FLOATING.format(limbs=limbs, rest=rest, **plain | parts)


def scene(xml, servos=()):
    spec = mujoco.MjSpec.from_string(xml)
    if servos:
        add_servos(spec, servos, kp=10.0, kd=0.5, torque_limit=20.0)
    return spec


def task(xml, pose, *, servos=False, driven=None):
    seen = {"joint_pos": Observation(observations.joint_pos)}
    return Task(
        scene=partial(scene, xml, tuple(pose) * servos),
        substeps=4,
        root="base",
        pose=pose,
        action=JointTargets(driven or dict.fromkeys(pose, 1.0)),
        observations=seen,
        critic_observations=seen,
        rewards={},
    )


def started(xml, pose, *, servos=False, driven=None, **changes):
    env = TaskEnv(task(xml, pose, servos=servos, driven=driven), **changes)
    env.reset(seed=0)
    return env

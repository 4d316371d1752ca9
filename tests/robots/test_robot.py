"""`Robot`: what it reads from a model, and what it refuses."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import GO2, STAND, WALK, started

from locomanip.robots import Robot, g1, go2_d1, h1_2
from locomanip.tasks.touch.props import prop_file

TETRAHEDRON = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
STILTS = """<mujoco><compiler angle="radian"/><asset><mesh file="meshes/head.obj"/></asset>
  <worldbody><body name="hub" pos="0 0 .5"><freejoint/><geom type="mesh" mesh="head"/>
    <body name="port" pos="0 .1 0"><joint name="a" axis="1 0 0" range="-.2 .7"/>
      <geom size=".02" type="capsule" fromto="0 0 0 0 0 -.48"/></body>
    <body name="starboard" pos="0 -.1 0"><joint name="b" axis="1 0 0"/>
      <geom size=".02" type="capsule" fromto="0 0 0 0 0 -.48"/></body></body></worldbody>
  <actuator><position joint="a" kp="10" kv="1" gear="2" forcerange="-3 3"/>
    <position joint="b" kp="7" kv=".5"/></actuator></mujoco>"""


@pytest.fixture
def stilts():
    file = Path("Jo's robots & more/stilts.xml")
    (file.parent / "meshes").mkdir(parents=True)
    (file.parent / "meshes/head.obj").write_text(TETRAHEDRON)
    file.write_text(STILTS)
    feet = "port", "starboard"
    pose = {"b": -0.1, "a": 0.1}
    return Robot(file=file, base="hub", pose=pose, imu="hub", feet=feet, foot_frames=feet)


def test_gains_limits_and_the_mirror_come_from_the_model(stilts):
    assert stilts.joints == ("b", "a")
    figures = [(own.kp, own.kd, own.torque_range) for own in stilts.servos.values()]
    assert figures == [(7, 0.5, (-np.inf, np.inf)), (40, 4, (-6, 6))]
    assert stilts.ranges == {"b": (-np.inf, np.inf), "a": (-0.2, 0.7)}
    assert stilts.mirror == {"b": ("a", -1), "a": ("b", -1)}
    assert pickle.loads(pickle.dumps(stilts)).mirror == stilts.mirror


def test_a_scene_holds_the_floor_the_robots_meshes_and_the_props(stilts):
    Path("ball.xml").write_text(
        '<mujoco><worldbody><geom name="ball" size="1"/></worldbody></mujoco>'
    )
    model = stilts.scene(prop_file("ball.xml"), prop_file("valve")).compile()
    assert model.nmesh == 1
    assert {"floor", "ball"} < {model.geom(i).name for i in range(model.ngeom)}
    assert model.body("valve").mocapid >= 0
    assert stilts.spec().geom("floor") is None
    with pytest.raises(ValueError, match=r"'vlave' is no MJCF file, and none of .*valve"):
        prop_file("vlave")


def test_another_pose_keeps_the_order_and_the_other_angles(stilts):
    assert list(stilts.posed({"a": 0.5}).items()) == [("b", -0.1), ("a", 0.5)]
    with pytest.raises(ValueError, match="No joint matches 'knee'"):
        stilts.posed({"knee": 1.0})
    with pytest.raises(TypeError, match="read-only"):
        stilts.pose["a"] = 0.5


@pytest.mark.parametrize(
    "role", [{"base": "x"}, {"pose": {"x": 0}}, {"imu": "x"}, {"feet": ("x",)}], ids=str
)
def test_a_name_that_the_model_lacks_is_refused_with_its_role(stilts, role):
    with pytest.raises(ValueError, match=f"`{next(iter(role))}` names 'x'"):
        replace(stilts, **role).scene()


@pytest.mark.parametrize(("env_id", "module"), [(WALK, g1), (STAND, h1_2), (GO2, go2_d1)])
def test_our_robots_stand_on_their_feet_and_mirror_by_name(env_id, module):
    robot, env = module.ROBOT, started(env_id, randomize=False)
    for joint in module.LEGS:
        twin, sign = robot.mirror[joint]
        assert twin != joint
        assert twin.split("_", 1)[1] == joint.split("_", 1)[1]
        assert sign * robot.pose[twin] == robot.pose[joint]
    for frame in robot.foot_frames:
        place = env.data.body(frame) if module is h1_2 else env.data.site(frame)
        assert -0.01 < place.xpos[2] < 0.05

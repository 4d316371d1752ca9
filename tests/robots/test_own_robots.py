"""Other people's models: actuators, joints and frames mean what MuJoCo's manual says."""

import json
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import mujoco
import numpy as np
import onnx.parser
import pytest
import trimesh
from small_robots import LEG, model, scene, started, task

import locomanip
from locomanip import events, observations, rewards
from locomanip.cli.main import main
from locomanip.core.vector_env import TaskVectorEnv
from locomanip.kinematics import Chain
from locomanip.policies import save_policy

POSE, HIP = {"hip": 0.4, "knee": -0.6}, ("hip",)
KNEE = '<position joint="knee" kp="10" kv=".5" forcerange="-9 9"/>'


def leg(actuators, joint="", **parts):
    return model(LEG.format(joint), f"<actuator>{actuators}{KNEE}</actuator>", **parts)


def action_metadata(env):
    return env.loop.task.action.metadata(env.loop.state)


SERVOS = {
    "any name": '<position name="knee" joint="hip" kp="20" kv="1"/>',
    "in parent": '<position jointinparent="hip" kp="20" kv="1"/>',
    "gear": '<position joint="hip" kp="5" kv=".25" gear="2"/>',
    "negative gear": '<position joint="hip" kp="5" kv=".25" gear="-2"/>',
    "own gain and bias": '<general joint="hip" gainprm="3" biastype="affine" biasprm="2 -20 -1"/>',
    "pid": '<pid joint="hip" kp="20" kv="1"/>',
    "with a damper": '<position joint="hip" kp="20"/><velocity joint="hip" kv="1"/>',
    "with an idle motor": '<motor joint="hip"/><position joint="hip" kp="20" kv="1"/>',
}


@pytest.mark.parametrize("name", SERVOS)
def test_servos_that_are_the_same_at_the_joint_move_and_are_charged_alike(name):
    terms = {
        "effort": rewards.Effort(HIP),
        "error": rewards.TargetError(HIP),
        "power": rewards.power,
    }
    own, plain = (
        started(leg(xml), POSE, rewards=terms)
        for xml in (SERVOS[name], '<position name="hip" joint="hip" kp="20" kv="1"/>')
    )
    for action in np.random.default_rng(0).uniform(-1, 1, (10, 2)):
        paid = [env.step(action)[4]["reward_terms"] for env in (own, plain)]
        assert paid[0] == pytest.approx(paid[1])
    assert own.data.qpos == pytest.approx(plain.data.qpos)
    assert action_metadata(own) == action_metadata(plain)


@pytest.mark.parametrize(
    ("actuator", "joint", "limits"),
    [
        ('forcerange="-5 5"', "", (-5, 5)),
        ("", 'actuatorfrcrange="-5 5"', (-5, 5)),
        ('forcerange="-2 3" gear="-2"', 'actuatorfrcrange="-5 5"', (-5, 4)),
        ('forcerange="-5 5" forcelimited="false"', "", (-np.inf, np.inf)),
        ('ctrlrange="-.2 .5"', "", (-np.inf, np.inf)),
    ],
)
def test_the_policy_file_and_the_terms_have_the_torque_that_acts(actuator, joint, limits):
    xml = leg(f'<position joint="hip" kp="20" {actuator}/>', joint)
    env = started(xml, POSE, rewards={"excess": (rewards.TorqueLimits(HIP, 0.5), 50.0)})
    env.spec, (low, high) = gym.spec("G1Walk-v0"), limits
    graph = "g (float[N,2] x) => (float[N,2] y) {y = Tanh(x)}"
    graph = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {graph}')
    save_policy("policy.onnx", graph, env, {"note": "Infinity"})
    stored = json.loads(graph.metadata_props[0].value, parse_constant=pytest.fail)
    assert stored["training"] == {"note": "Infinity"}
    meta = locomanip.load_policy("policy.onnx").metadata["action"]
    assert meta["torque_limit"][0] == min(-low, high)
    assert meta.get("torque_range", [[low, high]])[0] == [low, high]
    for push in (1.0, -1.0, 0.05):
        reward = env.step(np.array([push, 0.0]))[1]
        torque = env.data.qfrc_actuator[6]
        assert reward == pytest.approx(max(torque - high / 2, low / 2 - torque, 0))
        mujoco.mj_forward(env.model, env.data)
        target = np.clip(POSE["hip"] + push, *meta.get("target_range", [(None, None)])[0])
        wanted = np.clip(meta["kp"][0] * (target - env.data.qpos[7]), low, high)
        assert env.data.qfrc_actuator[6] == pytest.approx(wanted)


def test_a_policy_file_has_the_nominal_gains_and_not_an_episodes_draw():
    env = gym.make("H12ForceStand-v0").unwrapped
    nominal = env.model.actuator_gainprm[:12, 0].tolist()
    env.reset(seed=0)
    assert action_metadata(env)["kp"] == nominal != env.model.actuator_gainprm[:12, 0].tolist()


@pytest.mark.parametrize(
    "actuator",
    [
        '<motor name="hip" joint="hip"/>',
        '<velocity name="hip" joint="hip" kv="3"/>',
        '<intvelocity name="hip" joint="hip" kp="3" actrange="-1 1"/>',
        '<pid name="hip" joint="hip" kp="3" input="vel"/>',
        '<position name="hip" joint="hip" group="3"/>',
        '<position joint="hip"/><position joint="hip"/>',
    ],
)
def test_what_does_not_take_an_angle_is_refused(actuator):
    xml = leg(actuator).replace("<option ", '<option actuatorgroupdisable="3" ')
    with pytest.raises(ValueError, match="'hip' needs a position actuator"):
        started(xml, POSE)


@pytest.mark.parametrize(
    "lag", ["position timeconst='.1'", "position delay='.02' nsample='4'", "pid slewmax='1'"]
)
@pytest.mark.parametrize("driven", ["hip", "knee"])
def test_a_robot_that_is_left_alone_keeps_its_pose_from_the_first_step(lag, driven):
    envs = TaskVectorEnv(task(leg(f'<{lag} joint="hip" kp="20"/>'), POSE, driven={driven: 1.0}), 2)
    envs.reset(seed=0)
    assert abs(np.array([envs.step(np.zeros((2, 1)))[0] for _ in range(5)])).max() < 1e-9


@pytest.mark.parametrize(
    "rest",
    [
        """<tendon><fixed name="t"><joint joint="hip" coef="1"/><joint joint="knee" coef="1"/>
        </fixed></tendon><actuator><position name="a" tendon="t" kp="9"/></actuator>
        <sensor><actuatorfrc actuator="a"/></sensor><keyframe><key ctrl="1"/></keyframe>""",
        """<tendon><spatial name="t"><site site="top"/><site site="toe"/></spatial></tendon>
        <actuator><position tendon="t" kp="90"/></actuator>""",
        '<actuator><position site="toe" refsite="top" kp="90"/></actuator>',
    ],
)
def test_add_servos_replaces_whatever_pulls_on_the_joints(rest):
    limbs = '<site name="top" pos=".1 0 0"/>' + LEG.format("").replace(
        "</body>", '<site name="toe" pos="0 0 -.2"/></body>', 1
    )
    defaults = '<general ctrlrange="-.1 .1" gear="3" delay=".02" nsample="4"/>'
    env = started(model(limbs, rest, defaults=defaults), POSE, servos=True)
    for _ in range(50):
        env.step(np.full(2, 0.2))
    assert env.data.qpos[7:] == pytest.approx([0.6, -0.4], abs=1e-4)
    with pytest.raises(ValueError, match="also drives knee"):
        scene(model(limbs, rest), HIP)


def test_add_servos_keeps_a_motors_inertia_and_a_thruster():
    xml = leg('<motor joint="hip" gear="10" armature=".002"/><motor name="knee" site="jet"/>')
    xml = xml.replace("<freejoint/>", '<freejoint/><site name="jet"/>')
    before, after = (scene(xml, joints).compile() for joints in ((), tuple(POSE)))
    assert after.dof_M0 == pytest.approx(before.dof_M0)
    assert after.actuator("knee").trntype == mujoco.mjtTrn.mjTRN_SITE


@pytest.mark.parametrize("joint", ["", 'range="-.1 .1" limited="false"'])
def test_a_joint_with_no_limits_is_free(joint):
    terms = {"limits": rewards.JointLimits(), "overshoot": rewards.TargetOvershoot(HIP)}
    scatter = {"scatter": events.ScatterJoints(share=0.0, offset=0.1)}
    env = started(model(LEG.format(joint)), POSE, servos=True, rewards=terms, events=scatter)
    assert 0 < abs(env.data.qpos[7] - POSE["hip"]) < 0.1
    assert env.step(np.ones(2))[1] == 0


SERVO = '<position joint="hip" kp="9"/>'


@pytest.mark.parametrize(
    ("xml", "changes", "message"),
    [
        (leg(SERVO), {"events": {"e": events.TorqueErrors(0.1, 0.1)}}, "hip must have a torque"),
        (leg(SERVO), {"rewards": {"r": rewards.KneeShaping(HIP, 1.0)}}, "hip must be limited"),
        (leg(SERVO, 'type="ball"'), {}, "pose has hip, but takes only hinges and slides"),
        (leg(SERVO, root=""), {"events": {"e": events.Shove(1.0)}}, "'base' has no free joint"),
        (leg(SERVO, root="<joint/>"), {"events": {"e": events.Push((1, 1, 1))}}, "no free joint"),
        (leg(SERVO, root='<freejoint/><site name="base" euler="0 0 1"/>'), {}, "rename it"),
    ],
    ids=lambda value: value if isinstance(value, str) and "<" not in value else "",
)
def test_what_a_term_cannot_mean_is_refused(xml, changes, message):
    with pytest.raises(ValueError, match=message):
        started(xml, POSE, **changes)


def test_frames_follow_the_models_gravity_floor_and_start_and_not_its_defaults():
    parts = {"gravity": "-3 0 -4", "floor": -0.25, "base": 'euler="0 .3 0"'}
    seen = {
        "gravity": observations.Gravity("base"),
        "gyro": observations.AngularVelocity("base"),
        "height": observations.Heights(("base",)),
    }
    xml = leg(SERVO, defaults='<site pos="1 0 0" euler="0 0 1"/>', **parts)
    xml = xml.replace('timestep="0.005"/>', '><flag sensor="disable"/></option>')
    starts = {"spin": events.Shove(1.0, 6), "turn": events.Scatter("base", 0.1)}
    env = started(xml, POSE, observations=seen, events=starts)
    row, axes = env.reset(seed=1)[0][2:], env.data.body("base").xmat.reshape(3, 3)
    assert axes[2, 2] == pytest.approx(np.cos(0.3))
    assert row == pytest.approx([*(-0.6, 0, -0.8) @ axes, *env.data.qvel[3:6], 1.25], abs=1e-6)


def test_a_chain_with_a_slide_has_mujocos_jacobian():
    limbs = LEG.format('type="slide"').replace(
        "</body>", '<site name="toe" pos=".1 0 0"/></body>', 1
    )
    limbs += '<site name="shin" pos="1 1 1"/>'
    seen = {"jacobian": Chain(tuple(POSE), "toe").jacobian}
    env, wanted = started(model(limbs), POSE, servos=True, observations=seen), np.zeros((6, 8))
    mujoco.mj_jacSite(env.model, env.data, wanted[:3], wanted[3:], env.model.site("toe").id)
    assert env.reset()[0][2:].reshape(6, 2) == pytest.approx(wanted[:, 6:], abs=1e-6)


def test_draws_reach_the_right_rows_behind_an_actuator_with_two_controls():
    xml = leg('<pid name="hip" joint="hip" kp="9"/>').replace("<position", '<position name="knee"')
    draws = {
        field: events.Randomize(field, "knee", 7.0, 7.0, operation="set", axes=(-1,))
        for field in ("actuator_ctrlrange", "dof_damping")
    }
    env = started(
        xml,
        POSE,
        events=draws,
        observations={"d": observations.ModelValues("dof_damping", ("knee",))},
    )
    assert env.model.actuator_ctrlrange[:, 1].tolist() == [0, 0, 7]
    assert env.reset()[0][-1] == env.model.joint("knee").damping[0] == 7


FOUR_BAR = """<body><joint name="crank"/><geom/>
  <body name="coupler" pos="0 0 -.1"><joint name="coupler"/><geom/><site name="a" pos=".2 0 -.05"/>
  </body></body>
  <body name="rocker" pos=".15 0 0"><joint name="rocker"/><geom/><site name="b" pos=".05 0 -.15"/>
  </body>"""
CLOSED = '<equality><connect name="loop" site1="a" site2="b"/></equality>'


@pytest.mark.parametrize("angle", [-0.9, 0.5])
@pytest.mark.parametrize("offset", [0.0, 0.2])
def test_a_closed_loop_starts_closed(angle, offset):
    own = task(model(FOUR_BAR, CLOSED), {"crank": angle}, servos=True)
    envs = TaskVectorEnv(own, 4, events={"scatter": events.ScatterJoints(0.0, offset)})
    cranks = envs.reset(seed=0)[0]
    assert abs(cranks).max() <= offset and len(np.unique(cranks)) == (4 if offset else 1)
    for world in range(4):
        data = envs.loop.physics.host(world)[1]
        assert data.site("a").xpos == pytest.approx(data.site("b").xpos, abs=1e-6)


def test_a_keyframe_chooses_the_way_that_a_loop_folds():
    key = '<keyframe><key qpos="5 5 5 1 0 0 0 0 -1.4 -2"/></keyframe>'
    plain, folded = (
        started(model(FOUR_BAR, CLOSED + own), {"crank": 0.0}, servos=True) for own in ("", key)
    )
    assert folded.data.site("a").xpos == pytest.approx(folded.data.site("b").xpos, abs=1e-6)
    assert folded.data.qpos[:8] == pytest.approx(plain.data.qpos[:8])
    assert abs(folded.data.qpos[9] - plain.data.qpos[9]) > 1


def test_a_coupled_joint_starts_where_it_has_to_and_a_pose_out_of_reach_is_refused():
    coupled = (
        '<equality><joint name="tie" joint1="knee" joint2="hip" polycoef=".1 -2 0 0 0"/></equality>'
    )
    xml = model(LEG.format(""), coupled)
    assert started(xml, {"hip": 0.4}, servos=True).data.qpos[8] == pytest.approx(-0.7, abs=1e-6)
    with pytest.raises(ValueError, match=r"'tie' stays open by 0\.1"):
        started(xml, POSE, servos=True)


def test_an_export_takes_its_meshes_along():
    Path("robot/meshes").mkdir(parents=True)
    trimesh.creation.box((0.1, 0.2, 0.3)).export("robot/meshes/shell.stl")
    assets = '<compiler meshdir="meshes"/><asset><mesh file="shell.stl"/></asset>'
    xml = leg(SERVO, root='<freejoint/><geom type="mesh" mesh="shell"/>')
    Path("robot/robot.xml").write_text(
        xml.replace("</mujoco>", f'{assets}<keyframe><key name="start"/></keyframe></mujoco>')
    )
    own = replace(task(xml, POSE), scene=lambda: mujoco.MjSpec.from_file("robot/robot.xml"))
    locomanip.register("Shell-v0", own, max_episode_steps=10)
    main(["export", "Shell-v0", "out/scene.xml"])
    Path("robot").rename("gone")
    Path("out").rename("moved")
    exported = mujoco.MjModel.from_xml_path("moved/scene.xml")
    assert np.ptp(exported.mesh_vert, axis=0).prod() == pytest.approx(0.006)
    assert exported.key("start").qpos[7:] == pytest.approx([*POSE.values()])

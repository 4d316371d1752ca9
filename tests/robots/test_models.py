"""The robots and the chair against their makers' figures, and against statics."""

import json

import mujoco
import numpy as np
import pytest
from helpers import DATA, SEATED, WALK, actions, play, started

from locomanip.robots import g1, go2_d1, h1_2
from locomanip.tasks.g1 import seated as g1_seated
from locomanip.tasks.g1 import velocity as g1_velocity


@pytest.mark.parametrize(
    ("robot", "mass"), [(g1, 33.341), (h1_2, 66.984), (go2_d1, 15.206)], ids=["g1", "h1_2", "go2"]
)
def test_a_robot_has_unitrees_frames_limits_and_mass_matrix(robot, mass):
    """Measured on Unitree's description, with joint i at 0.25 sin(i) and dof i at speed cos(i)."""
    part = robot.__name__.rpartition(".")[2]
    unitree = json.loads((DATA / f"{part}_figures.json").read_text())
    spec = robot.ROBOT.spec()
    if robot is go2_d1:
        spec.delete(spec.body("arm_base"))
    model = spec.compile()
    model.dof_armature[:] = 0
    data, momentum = mujoco.MjData(model), np.zeros(model.nv)
    data.qpos[:3], data.qpos[7:] = 0, 0.25 * np.sin(np.arange(len(unitree)))
    mujoco.mj_forward(model, data)
    mujoco.mj_mulM(model, data, momentum, np.cos(np.arange(model.nv)))
    assert tuple(unitree) == robot.ROBOT.joints[: model.nu]
    assert model.body_mass.sum() == pytest.approx(mass, abs=1e-3)
    for name, figures in unitree.items():
        joint, body = model.joint(name), model.body(figures["body"])
        assert joint.bodyid == body.id
        assert body.mass == pytest.approx(figures["mass"])
        assert joint.range == pytest.approx(figures["range"])
        assert model.actuator(name).forcerange[1] == figures["torque"]
        assert data.xpos[body.id] == pytest.approx(figures["position"], abs=1e-5)
        assert momentum[joint.dofadr] == pytest.approx(figures["momentum"], abs=2e-5)


def test_gains_follow_the_armature_and_a_full_action_asks_for_full_torque():
    model, rate = started(WALK).model, 2 * np.pi * 10
    for name, scale in g1_velocity.ACTION.scale.items():
        actuator, armature = model.actuator(name), model.joint(name).armature[0]
        assert actuator.gainprm[0] == pytest.approx(armature * rate**2, rel=1e-3)
        assert -actuator.biasprm[2] == pytest.approx(4 * armature * rate, rel=1e-3)
        assert scale * actuator.gainprm[0] == pytest.approx(actuator.forcerange[1])


def test_the_seated_scene_has_the_papers_figures():
    env = started(SEATED, privileged=True, randomize=False)
    option = env.model.opt
    assert env.model.nv == 57
    assert env.model.body("seat").subtreemass == pytest.approx(3.17)
    assert (option.timestep, option.impratio) == (0.005, 10)
    assert (option.iterations, option.ls_iterations, option.ccd_iterations) == (15, 20, 50)
    assert option.cone == mujoco.mjtCone.mjCONE_ELLIPTIC
    assert [space.shape for space in env.observation_space.values()] == [(96,), (217,)]


def test_floor_forces_carry_the_weight_of_robot_and_chair(device):
    envs = started(SEATED, 1, device=device, randomize=False, autoreset_mode="disabled")
    play(envs, np.zeros((150, 1, 29)))
    state = envs.loop.state
    feet, casters, seat = (
        float(contacts.force(state)[..., 2].sum())
        for contacts in (g1_velocity.FEET, g1_seated.CASTERS, g1_seated.SITTING)
    )
    assert feet + casters == pytest.approx((33.341 + 3.17) * 9.81, rel=0.01)
    assert casters - seat == pytest.approx(3.17 * 9.81, rel=0.05)


def test_a_standing_robots_foot_forces_sum_to_its_weight():
    env = started(WALK, randomize=False)
    env.model.actuator_gainprm[:, 0] *= 10  # Stiff enough to stand with no policy.
    env.model.actuator_biasprm[:, 1:3] *= 10
    lean_back, forces = 0.03 * np.array(["ankle_pitch" in joint for joint in g1.ROBOT.joints]), []
    for _ in range(300):
        env.step(lean_back)
        forces.append(g1_velocity.FEET.force(env.loop.state, substeps=True)[0].sum(1))
    assert np.mean(forces[50:], (0, 1)) == pytest.approx([0, 0, 33.341 * 9.81], abs=2)


@pytest.mark.parametrize("seed", range(3))
def test_the_robot_sinks_under_2_mm_into_the_seat(seed):
    env = started(SEATED, seed=seed)
    play(env, np.zeros((15, 29)))
    depths = []
    for action in actions(env, 60, seed, size=0.1):
        env.step(action)
        depths += [-c.dist for c in env.data.contact if env.model.geom("seat").id in c.geom]
    assert 0 < max(depths) < 0.002


def test_a_drawn_seat_height_starts_with_the_casters_on_the_floor():
    env, heights = started(SEATED), []
    for _ in range(20):
        env.reset()
        assert env.data.body("front_caster").xpos[2] == pytest.approx(0.03)
        heights.append(env.data.body("seat").xpos[2])
        assert env.data.body("pelvis").xpos[2] - heights[-1] == pytest.approx(0.55 - 0.365)
    assert 0.345 <= min(heights) < 0.355 < 0.375 < max(heights) <= 0.385

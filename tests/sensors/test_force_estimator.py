"""The hand-force estimator against MuJoCo's inverse dynamics, and in the env."""

import copy
import sys

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import STAND, actions, assert_same, play, started
from scipy.spatial.transform import Rotation

import locomanip
from benchmarks.force_estimator import errors, logs
from locomanip.robots import h1_2
from locomanip.sensors.force_estimator import HandForceEstimator, Readings

AT_REST = Readings(*np.zeros((3, 27)), (1, 0, 0, 0), (0, 0, 0), (0, 0, 9.81))


def two_samples(seed, dt):
    """A tumbling, flailing robot under known forces. MuJoCo says which torques that takes."""
    spec, random = h1_2.ROBOT.spec(), np.random.default_rng(seed)
    for kind in ("GYRO", "ACCELEROMETER"):
        kind = getattr(mujoco.mjtSensor, f"mjSENS_{kind}")
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=h1_2.IMU)
    spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONSTRAINT)
    model = spec.compile()
    data, forces = mujoco.MjData(model), random.uniform(-25, 25, (2, 3))
    data.qpos[3:7] = Rotation.random(rng=random).as_quat()
    data.qpos[7:] = random.uniform(-0.6, 0.6, 27)
    data.qvel, acceleration = random.normal(0, 1, model.nv), random.normal(0, 5, model.nv)
    samples = []
    for _ in range(2):
        data.qacc = acceleration
        mujoco.mj_inverse(model, data)
        torques = data.qfrc_inverse.copy()
        for hand, force in zip(map(data.body, h1_2.HANDS), forces, strict=True):
            mujoco.mj_applyFT(model, data, -force, np.zeros(3), hand.xipos, hand.id, torques)
        joints = data.qpos[7:], data.qvel[6:], torques[6:]
        imu = data.body(h1_2.TORSO).xquat, *data.sensordata.reshape(2, 3)
        samples.append(Readings(*map(np.copy, (*joints, *imu))))
        mujoco.mj_integratePos(model, data.qpos, data.qvel, dt)
        data.qvel += dt * acceleration
    return samples, forces


@pytest.mark.parametrize("seed", range(5))
def test_it_inverts_mujocos_dynamics_on_a_moving_base(seed):
    samples, forces = two_samples(seed, dt=1e-6)
    estimator = HandForceEstimator(1e-6, smoothing=0, damping=1e-6)
    np.testing.assert_allclose([*map(estimator, samples)][1], forces, atol=1e-3)


def test_it_is_within_a_newton_and_a_half_on_held_poses():
    assert errors(*logs(24, 150, moving=False), noisy=False).mean() < 1.5


def test_it_stays_bounded_as_an_arm_passes_through_straight():
    """The error of the torques is fixed, and the leverage along the arm goes to zero."""
    model = h1_2.ROBOT.spec().compile()
    data, rows = mujoco.MjData(model), []
    for elbow in np.linspace(1.2, 1.9, 300):
        data.joint("left_elbow_joint").qpos = elbow
        mujoco.mj_forward(model, data)
        rows.append(
            AT_REST._replace(joint_pos=data.qpos[7:] + 0, joint_torque=data.qfrc_bias[6:] + 0.2)
        )
    batch = Readings(*map(np.array, zip(*rows, strict=True)))
    worst = [
        np.linalg.norm(HandForceEstimator(**settings)(batch), axis=-1).max()
        for settings in ({"damping": 1e-9, "limit": 1e9}, {"limit": 1e9}, {"damping": 1e-9})
    ]
    assert worst[0] > 100
    assert worst[1] < 15
    assert worst[2] == pytest.approx(60)


def test_a_batch_equals_its_rows_and_a_reset_forgets_only_the_masked():
    logs = [two_samples(seed, 0.02)[0] for seed in range(2)]
    first, second = (
        Readings(*map(np.array, zip(*pair, strict=True))) for pair in zip(*logs, strict=True)
    )
    together, alone = HandForceEstimator(), HandForceEstimator()
    together(first)
    together.reset(np.array([False, True]))
    arms_only = [Readings(*(values[-14:] for values in sample)) for sample in logs[0]]
    wanted = [[*map(alone, arms_only)][1], HandForceEstimator()(logs[1][1])]
    np.testing.assert_allclose(together(second), wanted, atol=1e-9)
    with pytest.raises(ValueError, match="Call reset"):
        together(AT_REST)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"joint_pos": np.zeros(15)}, r"joint_pos must have shape \(27,\) or \(14,\)"),
        ({"gyro": np.zeros((2, 3))}, r"gyro must have shape \(3,\)"),
        ({"joint_torque": np.full(27, np.nan)}, "joint_torque holds NaN"),
        ({"orientation": (0, 0, 0, 0)}, "unit quaternion"),
    ],
)
def test_bad_readings_are_named_and_change_nothing(change, message):
    estimator, twin = HandForceEstimator(), HandForceEstimator()
    with pytest.raises(ValueError, match=message):
        estimator(AT_REST._replace(**change))
    assert_same(estimator(AT_REST), twin(AT_REST))


def test_only_the_actor_gets_the_estimate_and_a_copy_continues_exactly():
    env, true = (started(STAND, privileged=True, force_source=s) for s in ("estimated", "true"))
    ours, theirs = (play(e, actions(e, 5))[-1][0] for e in (env, true))
    assert_same(ours["critic"], theirs["critic"])
    differs = [
        n for n, at in env.layout["actor"].items() if any(ours["actor"][at] != theirs["actor"][at])
    ]
    assert differs == ["hand_force[-2]", "hand_force[-1]", "hand_force"]
    twin = copy.deepcopy(env)
    assert_same(play(twin, actions(env, 3)), play(env, actions(env, 3)))


def test_it_runs_on_warp_outside_the_graphs():
    settings = {"force_source": "estimated", "randomize": False, "noise": 0.0}
    with pytest.warns(RuntimeWarning, match="hand_force.* runs eagerly"):
        both = [started(STAND, 2, device=device, **settings) for device in ("cpu", "warp-cpu")]
    cpu, warp = (play(envs, np.zeros((15, 2, 12)))[-1][0][:, -6:] for envs in both)
    assert abs(cpu).max() > 5
    np.testing.assert_allclose(warp, cpu, atol=0.3)


def test_missing_pinocchio_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pinocchio", None)
    gym.make(STAND)
    with pytest.raises(ModuleNotFoundError, match=r"`pinocchio` extra"):
        locomanip.evaluate(STAND, episodes=1)

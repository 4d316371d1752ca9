"""The shipped policies."""

import copy
import json

import mujoco
import numpy as np
import pytest
from helpers import BY_TOUCH, GO2, IDS, STAGE_2, STAND, started, without_step_events
from scipy.spatial.transform import Rotation

import locomanip
from locomanip.core.nested import each_array
from locomanip.evaluation.scoring import published
from locomanip.policies import scores_path
from locomanip.robots import go2_d1

GOAL = (0.5, 0.1, 0.5)
OF_JOINTS = [env_id for env_id in IDS if env_id not in (*BY_TOUCH, STAGE_2)]


def test_the_reference_reaches_its_published_score(any_id):
    report = locomanip.evaluate(any_id, episodes=6 if any_id in BY_TOUCH else 32)
    assert report.reference == published(any_id, report.protocol)["metrics"]
    assert report.metrics.get("success", 1.0) > 0.6
    for name, (low, high) in report.intervals.items():
        if np.isnan(low):  # Too few of these episodes walked.
            continue
        slack = (high - low) / 2 + 0.01 * high
        assert low - slack <= report.reference[name] <= high + slack, name


@pytest.mark.parametrize("any_id", IDS)
def test_the_published_scores_are_of_this_very_file(any_id):
    scores = json.loads(scores_path(any_id).read_text())
    assert scores["sha256"] == locomanip.load_policy(any_id).metadata["sha256"]


def test_the_reference_acts_inside_the_action_space(any_id):
    env, policy = started(any_id, flat=False), locomanip.load_policy(any_id)
    assert (
        policy(each_array(lambda values: 1000 * values, env.reset(seed=0)[0])) in env.action_space
    )


def foot_forces(model, data):
    """As they acted in the last physics step."""
    forces, wrench = np.zeros((model.ngeom, 3)), np.zeros(6)
    for i, contact in enumerate(data.contact):
        mujoco.mj_contactForce(model, data, i, wrench)
        forces[contact.geom2] += wrench[:3] @ contact.frame.reshape(3, 3)
    return np.linalg.norm(forces[[model.geom(foot).id for foot in go2_d1.ROBOT.feet]], axis=1)


def go2_readings(data, rotation):
    roll, pitch, yaw = Rotation.from_matrix(rotation).as_euler("xyz")
    point, ahead = Rotation.from_euler("z", yaw).apply([GOAL, (1, 0, 0)])
    point[2] -= data.qpos[2]
    return {
        "tilt": [roll, pitch],
        "goal": np.ravel([point, ahead] @ rotation),
        "clock": np.sin(2 * np.pi * (2 * data.time + np.array([0.25, 0, 0.5, 0.5, 0]))),
    }


@pytest.mark.parametrize("env_id", OF_JOINTS)
def test_a_plain_loop_reproduces_the_env_from_the_metadata_alone(env_id):
    def reverse_actuators(spec):
        for actuator in reversed(spec.actuators):
            fields = "name", "target", "trntype", "biastype", "gainprm", "biasprm", "forcerange"
            values = {field: np.copy(getattr(actuator, field)).tolist() for field in fields}
            spec.delete(actuator)
            spec.add_actuator(**values)

    policy, moves = locomanip.load_policy(env_id), "velocity" in locomanip.task_of(env_id).commands
    command, imu = ([0.5, 0.2, 0.1], "pelvis") if moves else ([0, 0, 0], "torso_link")
    held = command if moves else {"force": [0] * 6} if env_id == STAND else None
    if env_id == GO2:
        held, imu = {"velocity": command, "gripper": GOAL}, "base_link"
    quiet = {"randomize": False, "noise": 0, "events": without_step_events(env_id)}
    env = started(env_id, command=held, edit_spec=reverse_actuators, **quiet)
    meta, observation = policy.metadata, env.reset(seed=0)[0]
    act = meta["action"]
    model = copy.copy(env.model)
    data = mujoco.MjData(model)
    data.qpos = env.data.qpos
    actuators = [model.actuator(name).id for name in act["joints"]]
    assert actuators == sorted(actuators, reverse=True)
    model.actuator_gainprm[actuators, 0] = act["kp"]
    model.actuator_biasprm[actuators, 1:3] = -np.transpose([act["kp"], act["kd"]])
    model.actuator_forcerange[actuators] = np.outer(act["torque_limit"], [-1, 1])
    pose, action = (
        dict(zip(meta["joints"], meta["default_pose"], strict=True)),
        np.zeros(len(actuators)),
    )

    for name in pose.keys() - act["joints"]:  # The joints that no action drives hold the pose.
        data.actuator(name).ctrl = pose[name]
    past = []
    for _ in range(25):
        forces = foot_forces(model, data) if env_id == GO2 else None
        mujoco.mj_forward(model, data)
        rotation = data.body(imu).xmat.reshape(3, 3)
        angles = np.array([data.joint(name).qpos[0] for name in pose])
        past.append({
            "gyro": data.body(imu).cvel[:3] @ rotation,
            "gravity": -rotation[2],
            "joint_pos": angles - meta["default_pose"],
            "joint_vel": [data.joint(name).qvel[0] for name in pose],
            "last_action": action,
            "command": command,
            "height": [1.0],
            "upper_pos": angles[12:],
            "hand_force": np.zeros(6),
        })  # fmt: skip
        if env_id == GO2:
            past[-1] |= go2_readings(data, rotation) | {"foot_contact": forces > 1.5}
        terms = []
        for term in meta["observation"]:
            name, _, age = term["name"].removesuffix("]").partition("[-")
            terms.append(np.multiply(past[-1 - int(age or 0) :][0][name], term["scale"]))
        action = policy(np.concatenate(terms))
        data.ctrl[actuators] = np.add(act["offset"], np.multiply(act["scale"], action))
        mujoco.mj_step(model, data, round(meta["dt"] / meta["physics_dt"]))
        observation = env.step(policy(observation))[0]
    np.testing.assert_allclose(data.qpos, env.data.qpos, atol=1e-3)

"""The shipped policies."""

import json

import mujoco
import numpy as np
import pytest
from helpers import IDS, started

import locomanip
from locomanip.evaluation.protocols import published
from locomanip.policies import reference_path

pytestmark = pytest.mark.parametrize("env_id", [i for i in IDS if reference_path(i).exists()])


def test_the_reference_reaches_its_published_score(env_id):
    report = locomanip.evaluate(env_id, episodes=32)
    assert report.reference == published(env_id, report.protocol)["metrics"]
    for name, (low, high) in report.intervals.items():
        slack = (high - low) / 2
        assert low - slack <= report.reference[name] <= high + slack, name


def test_the_published_scores_are_of_this_very_file(env_id):
    scores = json.loads(reference_path(env_id).with_suffix(".json").read_text())
    assert scores["sha256"] == locomanip.load_policy(env_id).metadata["sha256"]


def test_the_reference_acts_inside_the_action_space(env_id):
    env, policy = started(env_id), locomanip.load_policy(env_id)
    assert policy(1000 * env.reset(seed=0)[0]) in env.action_space


def test_a_plain_loop_reproduces_the_env_from_the_metadata_alone(env_id):
    def reverse_actuators(spec):
        for actuator in reversed(spec.actuators):
            fields = "name", "target", "trntype", "biastype", "gainprm", "biasprm", "forcerange"
            values = {field: np.copy(getattr(actuator, field)).tolist() for field in fields}
            spec.delete(actuator)
            spec.add_actuator(**values)

    policy, command = locomanip.load_policy(env_id), [0.5, 0.2, 0.1]
    env = started(env_id, randomize=False, noise=0, command=command, edit_spec=reverse_actuators)
    meta, observation = policy.metadata, env.reset(seed=0)[0]
    act = meta["action"]
    model = env.loop.spec.compile()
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

    for _ in range(25):
        rotation = np.empty(9)
        mujoco.mju_quat2Mat(rotation, data.qpos[3:7])
        read = {
            "gyro": lambda _: data.qvel[3:6],
            "gravity": lambda _, down=-rotation[6:]: down,
            "joint_pos": lambda slots: [data.joint(j).qpos[0] - pose[j] for j in slots],
            "joint_vel": lambda slots: [data.joint(j).qvel[0] for j in slots],
            "last_action": lambda _, last=action: last,
            "command": lambda _: command,
        }
        terms = [np.multiply(read[t["name"]](t["slots"]), t["scale"]) for t in meta["observation"]]
        action = policy(np.concatenate(terms))
        data.ctrl[actuators] = np.add(act["offset"], np.multiply(act["scale"], action))
        mujoco.mj_step(model, data, round(meta["dt"] / meta["physics_dt"]))
        observation = env.step(policy(observation))[0]
    np.testing.assert_allclose(data.qpos, env.data.qpos, atol=1e-3)

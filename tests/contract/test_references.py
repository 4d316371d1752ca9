"""The shipped policies."""

import copy
import json
from functools import partial
from itertools import count

import mujoco
import numpy as np
import onnx
import pytest
from helpers import (
    BY_TOUCH,
    GO2,
    IDS,
    INSERT,
    REORIENT,
    STAGE_2,
    STAND,
    WALK,
    started,
    without_step_events,
)
from scipy.spatial.transform import Rotation

import locomanip
from locomanip.core.nested import each_array
from locomanip.evaluation.scoring import chosen_protocol, published
from locomanip.policies import reference_path, save_policy, scores_path
from locomanip.robots import go2_d1

GOAL = (0.5, 0.1, 0.5)
OF_JOINTS = [env_id for env_id in IDS if env_id not in (*BY_TOUCH, STAGE_2)]
ROUND, MOST_FAILURES = 6, 6
SAMPLES = 16, 64


def shortfalls(env_id, policy=None, seed=0):
    """How a policy falls short of the id's published scores.

    Rollouts are chaotic, so on another CPU any episode may go another way. A miss therefore calls
    for more episodes, and only a policy that keeps missing falls short.
    """
    protocol = chosen_protocol(env_id, None)
    stored = published(env_id, protocol)
    seeds = count(1000 * seed)

    def score(episodes):
        return locomanip.evaluate(env_id, policy, episodes=episodes, seed=next(seeds))

    if goal := next((name for name in ("success", "done") if name in stored["metrics"]), None):
        return too_many_failures(score, goal, stored)
    return strays(score(SAMPLES[0]), stored) and strays(score(SAMPLES[1]), stored)


def too_many_failures(score, goal, stored):
    """It takes 6 of 6, 11 of 12, 16 of 18 and so on, in a last round that scores as published."""
    failures = 0
    for allowed in range(MOST_FAILURES + 1):
        report = score(ROUND)
        failures += round(ROUND * (1 - report.metrics[goal]))
        if failures > MOST_FAILURES:
            return [f"{failures} of {ROUND * (allowed + 1)} episodes fail"]
        if failures <= allowed and not strays(report, stored):
            return []
    return strays(report, stored)


def strays(report, stored):
    """The metrics that are over four standard errors and 3% from their published values.

    The errors come from the published intervals. The report's own would widen as a policy worsens.
    """
    found = []
    for name, (low, high) in stored["intervals"].items():
        wanted, value = stored["metrics"][name], report.metrics[name]
        margin = (high - low) * (stored["episodes"] / report.episodes) ** 0.5 + 0.03 * abs(wanted)
        if not abs(value - wanted) <= margin:
            found.append(f"{name} is {value:.3g}, and not {wanted:.3g} ± {margin:.2g}")
    return found


def test_the_reference_reaches_its_published_score(subject):
    assert not shortfalls(subject.id)


def idle(env_id):
    size = started(env_id).action_space.shape[0]
    return lambda seen: np.zeros((len(seen["pose"] if isinstance(seen, dict) else seen), size))


def perturbed(env_id, spread=0.5):
    """Each weight of each matrix is scaled by a draw of its own."""
    model, rng = onnx.load(reference_path(env_id)), np.random.default_rng(0)
    for tensor in model.graph.initializer:
        weights = onnx.numpy_helper.to_array(tensor)
        if weights.dtype.kind == "f" and sum(side > 1 for side in weights.shape) > 1:
            weights = (weights * rng.normal(1, spread, weights.shape)).astype(weights.dtype)
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))
    planner = locomanip.load_policy(env_id).metadata.get("planner")
    save_policy("perturbed.onnx", model, started(env_id, flat=not planner), {}, planner)
    return "perturbed.onnx"


def borrowed(env_id):
    """Another id's planner, wrapped so that `evaluate` cannot tell."""
    planner = locomanip.load_policy(REORIENT if env_id != REORIENT else INSERT)
    policy = partial(planner)
    policy.reset = planner.reset
    return policy


@pytest.mark.parametrize(
    ("env_id", "broken"), [(WALK, idle), (WALK, perturbed), (INSERT, borrowed)]
)
def test_a_broken_policy_falls_short(env_id, broken):
    assert shortfalls(env_id, broken(env_id))


def test_the_published_scores_are_of_this_very_file(subject):
    scores = json.loads(scores_path(subject.id).read_text())
    assert scores["sha256"] == locomanip.load_policy(subject.id).metadata["sha256"]


def test_the_reference_acts_inside_the_action_space(subject):
    env, policy = started(subject.id, flat=False), locomanip.load_policy(subject.id)
    absurd = each_array(lambda values: 1000 * values, env.reset(seed=0)[0])
    assert policy(absurd) in env.action_space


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
    parent = env_id.replace("Shaped", "")
    held = command if moves else {"force": [0] * 6} if parent == STAND else None
    if parent == GO2:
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
        forces = foot_forces(model, data) if parent == GO2 else None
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
            "clock": np.sin(2 * np.pi * (data.time / 0.58 + np.array([0.25, 0, 0.5]))),
            "height": [1.0],
            "upper_pos": angles[12:],
            "hand_force": np.zeros(6),
        })  # fmt: skip
        if parent == GO2:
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

"""Protocols, the policies they accept, and policy files."""

import dataclasses
import json
import os
import pickle

import gymnasium as gym
import mujoco
import numpy as np
import onnx
import pytest
from helpers import SEATED, WALK, assert_same, started
from scipy import stats

import locomanip
from locomanip.core.random import first_seed
from locomanip.evaluation import Estimate, rollouts
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.scoring import published
from locomanip.policies import reference_path, save_policy
from locomanip.tasks.g1.protocols import gait


def still(observation):
    return np.zeros((*observation.shape[:-1], 29))


def linear_model(inputs=96, batch="batch"):
    weights = np.random.default_rng(0).normal(0, 0.002, (inputs, 29)).astype(np.float32)
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("MatMul", ["x", "w"], ["y"])],
        "linear",
        [onnx.helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [batch, inputs])],
        [onnx.helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [batch, 29])],
        [onnx.numpy_helper.from_array(weights, "w")],
    )
    opsets = [onnx.helper.make_opsetid("", 18)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9), weights


def test_the_random_protocol_equals_a_hand_written_loop():
    policy, scores = locomanip.load_policy(SEATED), []
    for episode in range(2):
        off = dict.fromkeys(("push", "seat_height", "caster_mount"))
        env = started(SEATED, noise=0.0, events=off, seed=episode)
        observation, errors = env.reset(seed=first_seed("evaluate", 7) + episode)[0], []
        for _ in range(1000):
            command = observation[-3:]
            observation, _, terminated, _, _ = env.step(policy(observation[None])[0])
            velocity = env.data.body("pelvis").xmat.reshape(3, 3).T @ env.data.qvel[:3]
            errors.append([*velocity[:2], env.data.qvel[5]] - command)
            if terminated:
                break
        scores.append([*np.sqrt(np.mean(np.square(errors), 0)), not terminated])
    report = locomanip.evaluate(SEATED, policy, episodes=2, seed=7, batched=False)
    assert list(report.metrics.values())[:4] == pytest.approx(np.mean(scores, 0), abs=0.01)
    assert "0.151" in str(report)
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["episodes"] == 2


def test_a_robot_that_falls_is_scored_until_then_whatever_the_batch_size(monkeypatch):
    report = locomanip.evaluate(WALK, still, episodes=5)
    assert report.metrics["survival"] == 0
    assert report.metrics != locomanip.evaluate(WALK, still, episodes=5, seed=1).metrics
    monkeypatch.setattr(rollouts, "BATCH", 2)
    assert report.metrics == locomanip.evaluate(WALK, still, episodes=5).metrics


def test_every_kind_of_policy_gets_the_same_score(tmp_path):
    model, weights = linear_model()
    onnx.save(model, tmp_path / "foreign.onnx")
    onnx.save(linear_model(batch=1)[0], tmp_path / "one row.onnx")

    class Learner:
        def predict(self, observation, deterministic=False):
            assert deterministic
            return observation @ weights, None

    kinds = [
        (Learner(), True),
        (lambda row: weights.T @ row.reshape(96), False),
        (tmp_path / "foreign.onnx", True),
        (str(tmp_path / "one row.onnx"), True),
    ]
    wanted = locomanip.evaluate(WALK, lambda rows: rows @ weights, episodes=3).metrics
    for policy, batched in kinds:
        report = locomanip.evaluate(WALK, policy, episodes=3, batched=batched)
        assert report.metrics == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("batched", [True, False])
def test_reset_is_called_right_before_each_first_observation(batched):
    class Watcher:
        starts = 0

        def reset(self, mask):
            self.fresh = mask

        def __call__(self, observation):
            no_last_action = ~np.atleast_2d(observation)[:, 64:93].any(-1)
            assert_same(no_last_action, self.fresh)
            self.starts += self.fresh.sum()
            self.fresh = np.zeros_like(self.fresh)
            return still(observation) + 0.01

    watcher = Watcher()
    locomanip.evaluate(WALK, watcher, episodes=4, batched=batched)
    assert watcher.starts >= 4


def test_the_grid_of_a_robot_that_sits_still_is_the_size_of_the_command(tmp_path):
    report = locomanip.evaluate(SEATED, still, protocol="grid", episodes=1)
    assert report.episodes == len(report.rows) == 81
    misses = [row["rmse"] - np.hypot(row["vx"], row["vy"]) for row in report.rows]
    assert np.median(np.abs(misses)) < 0.02
    assert report.metrics["tracked"] <= 1 / 81
    report.plot(tmp_path / "grid.png")
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_the_gait_table_follows_each_direction():
    report = locomanip.evaluate(SEATED, protocol="gait", episodes=8)
    assert len(report.rows) == 8
    for row in report.rows[::2]:
        assert row["speed"] == pytest.approx(0.5, abs=0.2)
        assert 0.02 < row["cost_of_transport"] < 2
        assert row["normal_n"] > row["tangential_n"] > 0
    assert "The paper's" in str(report)


def test_power_is_the_positive_work_of_the_motors():
    def record(state):
        return state.xp.stack((gait.power_per_weight(state), *gait.travel(state).T), -1)

    env = started(SEATED, randomize=False, observations={"record": record})
    env.model.opt.gravity[2] = -9.81
    env.data.qpos[2] = 3.0
    env.data.qvel[:2] = 1.0, 2.0
    env.data.qpos[3:7] = np.sqrt(0.5), 0, 0, np.sqrt(0.5)
    assert env.step(np.zeros(29))[0][-3:] == pytest.approx([0, 2, -1], abs=1e-4)
    power = env.step(np.full(29, 0.2))[0][-3]
    history, sensors = env.loop.physics.history[0], env.model
    kinds = mujoco.mjtSensor.mjSENS_JOINTACTFRC, mujoco.mjtSensor.mjSENS_JOINTVEL
    columns = [sensors.sensor_adr[sensors.sensor_type == kind] for kind in kinds]
    torque, speed = (history[:, column] for column in columns)
    assert speed[-1] @ env.data.qvel[6:35] > 0
    assert power == pytest.approx((torque * speed).clip(0).sum() / 4 / (33.341 * 9.81), rel=1e-4)


def test_at_rest_the_motors_hold_the_limbs_against_gravity_and_hardly_work():
    metrics = locomanip.evaluate(SEATED, still, protocol="rest", episodes=2).metrics
    env = started(SEATED, randomize=False)
    for _ in range(200):
        env.step(np.zeros(29))
    held = env.data.qfrc_bias - env.data.qfrc_constraint - env.data.qfrc_passive
    assert metrics["squared_torque"] == pytest.approx((held[6:35] ** 2).sum(), rel=0.3)
    assert metrics["power_w"] < 1
    assert metrics["speed"] < 0.01


@pytest.mark.parametrize("successes", [0, 7, 50])
def test_intervals_agree_with_scipy(successes):
    interval = stats.binomtest(successes, 50).proportion_ci(method="wilson")
    assert Estimate.of_share(np.arange(50) < successes)[1:] == pytest.approx(interval, abs=1e-4)
    samples = np.random.default_rng(successes).normal(size=500)
    interval = stats.norm.interval(0.95, samples.mean(), stats.sem(samples))
    assert Estimate.of_mean(samples)[1:] == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"env_id": "G1Sitting-v0"}, "Valid ids: G1Seated-v0"),
        ({"env_kwargs": {"noise": 0.5}}, "would change the protocol"),
        ({"env_kwargs": {"privileged": True}}, "would change the protocol"),
        ({"env_kwargs": {"observations": {"gyro": None}}}, "observes gyro.* but the env gives"),
        ({"env_id": WALK, "policy": reference_path(SEATED)}, "for G1Seated-v0, not G1Walk-v0"),
        ({"protocol": "sprint"}, "It has: random, grid, gait"),
        ({"episodes": 0}, "episodes must be"),
        ({"seed": -1}, "seed must be"),
        ({"policy": 3}, "policy must be a callable"),
        ({"policy": "nowhere.onnx"}, "not a file, nor one of the ids"),
        ({"policy": lambda rows: rows}, "Expected actions of shape"),
    ],
)
def test_what_cannot_be_scored_is_refused(kwargs, message):
    with pytest.raises((ValueError, TypeError, FileNotFoundError), match=message):
        locomanip.evaluate(**{"env_id": SEATED, "episodes": 2} | kwargs)


def test_a_policy_file_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    (tmp_path / "policy.onnx").write_bytes(pickle.dumps(Payload()))
    with pytest.raises(ValueError, match="is not ONNX, but a Python pickle"):
        locomanip.load_policy(tmp_path / "policy.onnx")
    assert not (tmp_path / "ran").exists()


def test_a_saved_policy_describes_itself_and_takes_one_observation_or_many(tmp_path):
    env, (model, weights) = started(WALK, privileged=True), linear_model()
    save_policy(tmp_path / "policy.onnx", model, env, {"note": "mine"})
    policy, observation = locomanip.load_policy(tmp_path / "policy.onnx"), env.reset()[0]
    assert (policy.metadata["env_id"], policy.metadata["training"]) == (WALK, {"note": "mine"})
    assert policy(observation) == pytest.approx(observation["actor"] @ weights, abs=1e-6)
    assert Agent(policy)(np.zeros((5, 96))).shape == (5, 29)
    with pytest.raises(ValueError, match=r"shape \(96,\) or \(batch, 96\), not \(111,\)"):
        policy(observation["critic"])


@pytest.mark.parametrize("damage", ["empty", "text", "cut", *range(20)])
def test_a_damaged_file_is_refused(tmp_path, damage):
    content = bytearray(reference_path(SEATED).read_bytes())
    if isinstance(damage, int):
        content[np.random.default_rng(damage).integers(len(content))] ^= 1
    else:
        content = {"empty": b"", "text": b"version 1\n", "cut": content[:-100]}[damage]
    (tmp_path / "policy.onnx").write_bytes(content)
    with pytest.raises(ValueError, match=r"policy\.onnx is damaged"):
        locomanip.load_policy(tmp_path / "policy.onnx")


def variant(**changes):
    """An id of the user's own, with episodes of 6 s."""
    task = dataclasses.replace(locomanip.task_of(WALK), policies_of=WALK, **changes)
    gym.registry.pop("Mine-v0", None)
    return locomanip.register("Mine-v0", task, max_episode_steps=300).id


def test_a_protocol_leaves_out_pushes_by_what_they_are_and_not_by_their_name():
    def score(protocol="random", **draws):
        env_id = variant(randomization=draws)
        return locomanip.evaluate(env_id, episodes=1, protocol=protocol).metrics["rmse_vx"]

    def tow(state, mask):
        state.data("qfrc_applied")[:, 0] = 30.0

    tow.when, push = "step", locomanip.task_of(WALK).randomization["push"]
    assert score(kick=push) == score() != score(push=tow)
    assert score("disturbed", kick=push) != score("disturbed") != score()


def test_the_pooled_error_weighs_each_step_alike():
    report, squares = locomanip.evaluate(WALK, still, episodes=3, seed=2), []
    for episode in range(3):
        env, ended = started(WALK, noise=0.0, events={"push": None}), False
        observation = env.reset(seed=first_seed("evaluate", 2) + episode)[0]
        while not ended:
            command = observation[-1]
            observation, _, ended, _, _ = env.step(np.zeros(29))
            squares.append((env.data.qvel[5] - command) ** 2)
    assert report.metrics["pooled_yaw"] == pytest.approx(np.mean(squares) ** 0.5, rel=1e-4)


def test_the_pooled_interval_covers_the_truth():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        steps = random.choice([100, 1000], 300)
        squares = random.gamma(4, np.where(steps == 100, 0.5, 0.25))
        _, low, high = Estimate.of_pooled_root(squares, steps)
        covered.append(low < (1200 / 1100) ** 0.5 < high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_the_reference_column_says_that_it_is_stored_or_is_run_on_the_same_settings():
    kwargs = {"episodes": 1, "seed": 3, "env_kwargs": {"observations": {"gyro": None}}}
    stored = locomanip.evaluate(WALK, still, **kwargs)
    assert stored.reference == published(WALK, "random")["metrics"]
    assert "stored: 1000 episodes, seed 0" in str(stored)
    rerun = locomanip.evaluate(WALK, still, rerun_reference=True, **kwargs)
    assert rerun.metrics == stored.metrics
    assert rerun.reference == locomanip.evaluate(WALK, episodes=1, seed=3).metrics
    assert rerun.as_dict()["reference_run"] == {"stored": False, "episodes": 1, "seed": 3}


def test_a_peak_is_the_largest_value_after_the_settling_time():
    def wave(state):
        return -abs(state.steps - 12.0) - 100 * (state.steps > 5)

    trial = rollouts.Trial(SEATED, Agent(still), 0, {})
    found = trial.run(2, {"peak": rollouts.Peak(wave)}, settle=0.1, max_episode_steps=20)
    assert found["peak"].tolist() == [[-100], [-100]]

"""The short examples, each against something that it does not compute itself."""

import importlib
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import INSERT, SEATED, STAND, WALK, actions, play, started
from learning.tiny import PLANNER, scalars, shrunk

import locomanip
from examples import custom_reward, deploy, own_loop, sac, sb3, train_planner, train_ppo
from locomanip.cli.main import main
from locomanip.core import Reward
from locomanip.core.env import TaskEnv
from locomanip.learning.diffusion.learner import DiffusionLearner
from locomanip.policies import reference_path
from locomanip.robots import add_servos


@pytest.fixture
def imported():
    """Imports an example, and afterwards forgets the id that it registered."""
    ids = set(gym.registry)
    yield lambda name: importlib.import_module(f"examples.{name}")
    for env_id in set(gym.registry) - ids:
        del gym.registry[env_id]
    for name in "new_task", "own_robot":
        sys.modules.pop(f"examples.{name}", None)


def test_the_custom_reward_is_its_formula():
    assert {"steady_hand", "foot_slip"} & set(custom_reward.main(steps=3)) == {"steady_hand"}
    env, speeds = started(SEATED, rewards=custom_reward.REWARDS), np.zeros((4, 6))
    hand = mujoco.mjtObj.mjOBJ_XBODY, env.model.body("right_wrist_yaw_link").id
    for action, speed in zip(actions(env, 4, size=0.02), speeds, strict=True):
        paid = env.step(action)[4]["reward_terms"]["steady_hand"]
        mujoco.mj_objectVelocity(env.model, env.data, *hand, speed, 0)
    change = np.linalg.norm(speeds[3, 3:] - speeds[2, 3:]) / 0.02
    assert paid == pytest.approx(0.5 * 0.02 * np.exp(-(change**2) / 25))
    assert paid > 1e-4


def test_the_new_task_pays_for_its_command(imported, capsys):
    main(["info", "examples.new_task:G1Squat-v0"])
    assert "exp(-(error / 0.05 m)²)" in capsys.readouterr().out
    envs = started("G1Squat-v0", 2, command=[[0.76], [0.5]])
    seen, *_, info = envs.step(np.zeros((2, 29)))
    np.testing.assert_allclose(seen[:, -1], [0.76, 0.5])
    np.testing.assert_allclose(info["reward_terms"]["height"], [3 * 0.02, 0], atol=0.002)


def test_the_own_robot_stands_follows_its_targets_and_is_scored(imported):
    pose = np.array([*imported("own_robot").POSE.values()])
    env, action = started("Pup-v0"), np.tile([0.05, -0.1], 4)
    assert not any(step[2] for step in play(env, [action] * 50))
    np.testing.assert_allclose(env.data.qpos[7:], pose + 2 * action, atol=0.08)
    report = locomanip.evaluate("Pup-v0", lambda rows: np.zeros((len(rows), 8)), episodes=2)
    assert report.metrics["survival"] == 1


def test_a_torque_motor_is_not_taken_for_a_servo(imported):
    example = imported("own_robot")

    def with_motors():
        spec = mujoco.MjSpec.from_file(example.__file__.replace(".py", ".xml"))
        for motor in spec.actuators:
            motor.name = motor.target
        return spec

    with pytest.raises(ValueError, match=r"'FR_hip' needs a position actuator.*add_servos"):
        TaskEnv(replace(example.TASK, scene=with_motors))
    with pytest.raises(ValueError, match="kp must be above zero, but is not for FR_knee"):
        add_servos(with_motors(), example.POSE, kp={"hip": 1}, kd=1, torque_limit=1)


def test_the_own_loop_learns_and_is_scored_beside_the_reference(imported, capsys):
    """To lean on a joint, which takes only a few rounds."""
    task, seen = imported("own_robot").TASK, []
    rewards = {
        "push": Reward(
            lambda state: seen.append(state.action[:, 0].mean()) or state.action[:, 0], 1.0
        )
    }
    locomanip.register("Push-v0", replace(task, rewards=rewards), max_episode_steps=20)
    own_loop.main("Push-v0", steps=4000, worlds=16, episodes=1)
    assert seen[-1] > 0.15
    report = own_loop.main(steps=1, worlds=4, episodes=1)
    assert report.reference["rmse_vx"] < report.metrics["rmse_vx"]


def test_rsl_rls_sac_trains_through_the_adapter_and_is_scored():
    report = sac.main(WALK, steps=400, worlds=8, episodes=1)
    assert report.reference["rmse_vx"] < report.metrics["rmse_vx"]


def test_the_own_recipe_runs_both_its_stages(monkeypatch, capsys):
    monkeypatch.setattr(train_ppo, "RECIPE", tuple(map(shrunk, train_ppo.RECIPE)))
    train_ppo.main(episodes=1, out=Path("run"))
    assert "disturbed protocol" in capsys.readouterr().out
    assert (len(scalars("reward/striding")), len(scalars("reward/hands"))) == (6, 3)


def test_the_two_planners_learn_from_one_recording(monkeypatch):
    monkeypatch.setattr(train_planner, "SMALL_PLANNER", PLANNER.learner)
    monkeypatch.setattr(DiffusionLearner, "export", lambda own, *_: keys.append(own.data.keys))
    keys = []
    train_planner.main(INSERT, demonstrations=1, steps=1, episodes=0, out=Path("run"))
    assert keys[1] == [*keys[0], "touch"]


def test_the_sb3_example_trains_exports_and_scores(capsys):
    sb3.main(steps=300, worlds=4, episodes=1, out=Path("run"))
    assert "| rmse_vx" in capsys.readouterr().out
    assert locomanip.load_policy("run/policy.onnx").metadata["training"]["steps"] == 384
    assert Path("run/curve.png").stat().st_size > 5000
    with pytest.raises(FileExistsError, match="another --out"):
        sb3.main(out=Path("run"))


@pytest.mark.parametrize("env_id", [SEATED, WALK])
def test_the_deployment_loop_matches_the_env(env_id):
    main(["export", env_id, "scene.xml"])
    command, policy = (0.5, 0.2, 0.1), locomanip.load_policy(env_id)
    robot = deploy.run(str(policy.path), "scene.xml", command, seconds=1.0)
    env = started(env_id, randomize=False, noise=0, command=command)
    observation = env.reset()[0]
    for _ in range(50):
        observation = env.step(policy(observation))[0]
    np.testing.assert_allclose(robot.data.qpos[:36], env.data.qpos[:36], atol=2e-3)
    assert robot.data.qpos[0] > 0.1


def test_the_deployment_loop_names_what_it_cannot_sense():
    main(["export", STAND, "scene.xml"])
    with pytest.raises(ValueError, match=r"for the G1.*hand_force"):
        deploy.run(str(reference_path(STAND)), "scene.xml", (0, 0, 0))

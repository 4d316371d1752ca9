"""`make test-mjlab` runs these in the example's own environment."""

import json
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import torch
from seated import TASK_ID, scene
from seated.__main__ import make

ROOT = Path(__file__).parents[2]
LOCOMANIP = ROOT / ".venv/bin/locomanip"


def output(*command, **kwargs):
    return subprocess.run(command, check=True, capture_output=True, text=True, **kwargs).stdout


def test_it_moves_as_the_exported_scene_does_in_plain_mujoco():
    env, model = make(1, "cpu", play=True), scene.whole().compile()
    for name in "body_mass", "body_inertia", "actuator_gainprm", "actuator_forcerange":
        own, wanted = getattr(env.sim.mj_model, name), getattr(model, name)
        np.testing.assert_allclose(own[-len(wanted) + 1 :], wanted[1:], atol=1e-6)
    env.reset()
    data, action = mujoco.MjData(model), torch.linspace(-0.1, 0.1, model.nu)
    data.qpos = env.sim.data.qpos[0].numpy()
    data.ctrl = model.key("start").ctrl + action.numpy() * [*scene.action_scale(model).values()]
    for _ in range(5):
        env.step(action[None])
    mujoco.mj_step(model, data, 20)
    robot = slice(7 + model.nu)
    np.testing.assert_allclose(env.sim.data.qpos[0, robot], data.qpos[robot], atol=0.03)


def test_mjlab_trains_a_policy_that_locomanip_scores(tmp_path):
    small = "--env.scene.num-envs", "4", "--agent.max-iterations", "1", "--gpu-ids", "None"
    output(Path(sys.executable).with_name("train"), TASK_ID, *small, cwd=tmp_path)
    (policy,) = tmp_path.rglob("*.onnx")
    command = "eval", "G1Seated-v0", "--policy", policy, "--episodes", "2", "--json"
    assert 0 < json.loads(output(LOCOMANIP, *command))["metrics"]["rmse_vx"] < 2

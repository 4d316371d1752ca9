"""Registers `Mjlab-Seated-Unitree-G1`. mjlab imports this through its entry point."""

import os

from mjlab.tasks.registry import register_mjlab_task
from mjlab.tasks.velocity.rl import VelocityOnPolicyRunner

from seated.task import env_cfg, runner_cfg

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reads it at import.

TASK_ID = "Mjlab-Seated-Unitree-G1"

register_mjlab_task(TASK_ID, env_cfg(), env_cfg(play=True), runner_cfg(), VelocityOnPolicyRunner)

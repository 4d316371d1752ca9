"""Contact-rich legged robot tasks for Gymnasium. Importing this registers their ids."""

# ruff: noqa: E402
from locomanip.cli.interrupts import end_command_quietly

end_command_quietly()

import importlib
import os
from typing import TYPE_CHECKING, Any

from locomanip import tasks  # noqa: F401  It registers the ids.
from locomanip.core.registry import env_ids, register, task_of

if TYPE_CHECKING:
    from locomanip.evaluation import evaluate
    from locomanip.learning import train
    from locomanip.policies import load_policy
    from locomanip.robots import Robot
    from locomanip.robots.meshes import Mesh

# onnxruntime would send usage data, from a thread that also hangs a forked child as it exits.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Mesh", "Robot", "env_ids", "evaluate", "load_policy", "register", "task_of", "train"]

# These load on first use, so that making an env does not wait for onnxruntime.
_LAZY = {
    "evaluate": "locomanip.evaluation",
    "load_policy": "locomanip.policies",
    "train": "locomanip.learning",
    "Robot": "locomanip.robots",
    "Mesh": "locomanip.robots.meshes",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'locomanip' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)

"""Checkpoints that survive a kill, and that run no code when they are loaded."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from rsl_rl.algorithms import PPO

from examples.checkpoints import read_checkpoint
from examples.ppo.config import Config
from locomanip.files import replacing

VERSION = 1
FILE_NAME = "checkpoint.pt"
_FIXED = (
    *("env_id", "variant", "actor", "critic", "encoder", "estimator", "activation"),
    *("action_scale", "optimizer", "tied", "init", "critic_extras"),
)
_LOCAL = ("out", "threads", "save_seconds")


@dataclass
class Progress:
    """How far a run has come."""

    iteration: int = 0
    steps: int = 0
    seconds: float = 0.0
    curriculum: float = 0.0
    stages: list[dict[str, Any]] = field(default_factory=list)
    """The settings it was trained with, each with the step from which they held."""
    parent: dict[str, Any] | None = None
    """How the policy that this run fine-tunes was trained."""

    def adopt(self, config: Config) -> None:
        """Record the settings from here on, if they are new."""
        settings = settings_of(config)
        last = last_settings(self.stages) if self.stages else settings
        if changed := [name for name in _FIXED if last[name] != settings[name]]:
            was = ", ".join(f"{name}={last[name]}" for name in changed)
            raise ValueError(f"{config.folder} holds a run with {was}. Choose another --out.")
        if not self.stages or last != settings:
            self.stages.append({"from_step": self.steps, "settings": settings})


def settings_of(config: Config) -> dict[str, Any]:
    """What decides a run's result, as plain data."""
    settings = json.loads(json.dumps(asdict(config), default=str))
    return {name: value for name, value in settings.items() if name not in _LOCAL}


def last_settings(stages: list[dict[str, Any]]) -> dict[str, Any]:
    """Those of a stored run. A setting that it does not mention was at its default."""
    return settings_of(Config()) | stages[-1]["settings"]


def save(folder: Path, algorithm: PPO, progress: Progress) -> None:
    """Write weights, normalisers, optimiser and progress."""
    with replacing(folder / FILE_NAME) as file:
        torch.save({"version": VERSION, "progress": asdict(progress), **algorithm.save()}, file)


def resume(algorithm: PPO, config: Config) -> Progress:
    """Load the checkpoint into `algorithm`, if there is one."""
    path = config.folder / FILE_NAME
    if not path.exists():
        if config.policy_path.exists():
            raise FileExistsError(
                f"A new run would replace {config.policy_path}. Choose another --out."
            )
        progress = Progress()
        progress.adopt(config)
        return progress
    saved = read_checkpoint(path, VERSION, "actor_state_dict", algorithm.device)
    progress = Progress(**saved["progress"])
    progress.adopt(config)
    algorithm.load(saved, None, strict=True)
    return progress

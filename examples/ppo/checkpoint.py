"""Checkpoints that survive a kill, and that run no code when they are loaded."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from examples.checkpoints import read_checkpoint
from examples.ppo.config import Run
from locomanip.files import replacing

VERSION = 1
FILE_NAME = "checkpoint.pt"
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

    def adopt(self, config: Run) -> None:
        """Record the settings from here on, if they are new."""
        settings = settings_of(config)
        last = last_settings(self.stages, type(config)) if self.stages else settings
        if changed := [name for name in config.FIXED if last[name] != settings[name]]:
            was = ", ".join(f"{name}={last[name]}" for name in changed)
            raise ValueError(f"{config.folder} holds a run with {was}. Choose another --out.")
        if not self.stages or last != settings:
            self.stages.append({"from_step": self.steps, "settings": settings})


def settings_of(config: Run) -> dict[str, Any]:
    """What decides a run's result, as plain data."""
    settings = json.loads(json.dumps(asdict(config), default=str))
    return {name: value for name, value in settings.items() if name not in _LOCAL}


def last_settings(stages: list[dict[str, Any]], kind: type[Run]) -> dict[str, Any]:
    """Those of a stored run. A setting that it does not mention was at its default."""
    return settings_of(kind()) | stages[-1]["settings"]


def save(folder: Path, algorithm: Any, progress: Progress) -> None:
    """Write weights, normalisers, optimiser and progress."""
    with replacing(folder / FILE_NAME) as file:
        torch.save({"version": VERSION, "progress": asdict(progress), **algorithm.save()}, file)


def resume(algorithm: Any, config: Run) -> Progress:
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
    saved = read_checkpoint(path, VERSION, config.OWN_KEY, algorithm.device)
    progress = Progress(**saved["progress"])
    progress.adopt(config)
    algorithm.load(saved, None, strict=True)
    return progress

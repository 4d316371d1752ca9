"""Checkpoints that survive a kill, and that run no code when they are loaded."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from locomanip.learning.checkpoint import read_checkpoint, write_checkpoint
from locomanip.learning.ppo.settings import Run
from locomanip.policies.file import PolicyFile

VERSION = 1
FILE_NAME = "checkpoint.pt"
_LOCAL = ("out", "threads", "save_seconds", "unset")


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
        self.stages = self.begun_stages()
        last = last_settings(self.stages, type(config)) if self.stages else settings
        _refuse(config, last, config.FIXED, "That cannot change. Choose another --out.")
        if self.stages and self.steps >= config.steps:
            _refuse(
                config,
                last,
                (name for name in settings if name != "device"),
                f"It has done its {self.steps:,} steps. Raise --steps, or choose another --out.",
            )
        elif not self.stages or last != settings:
            self.stages.append({"from_step": self.steps, "settings": settings})

    def begun_stages(self) -> list[dict[str, Any]]:
        """Those under which a step was taken."""
        return [stage for stage in self.stages if stage["from_step"] < self.steps]

    def previous(self, config: Run) -> dict[str, Any]:
        """The settings of the step before this one. At a run's start, those of its first."""
        return last_settings(self.begun_stages() or self.stages, type(config))

    def refuse_idle(self, config: Run, names: Iterable[str]) -> None:
        """Refuse a change to these settings, on which the rest of the run does not depend."""
        advice = "A change to that would have no effect on the rest of it."
        _refuse(config, self.previous(config), names, advice)


def _refuse(config: Run, last: dict[str, Any], names: Iterable[str], advice: str) -> None:
    settings = settings_of(config)
    if was := ", ".join(f"{name}={last[name]}" for name in names if last[name] != settings[name]):
        raise ValueError(f"{config.folder} holds a run with {was}. {advice}")


def settings_of(config: Run) -> dict[str, Any]:
    """What decides a run's result, as plain data."""
    settings = json.loads(json.dumps(asdict(config), default=str))
    return {name: value for name, value in settings.items() if name not in _LOCAL}


def last_settings(stages: list[dict[str, Any]], kind: type[Run]) -> dict[str, Any]:
    """Those of a stored run. A setting that it does not mention was at its default."""
    return settings_of(kind()) | stages[-1]["settings"]


def ancestor_settings(policy: PolicyFile, kind: type[Run]) -> dict[str, Any] | None:
    """Those of the last run of this trainer that the policy comes from, if there was one."""
    training = policy.metadata.get("training")
    while training and training.get("trainer") != kind.TRAINER:
        training = training.get("parent")
    return last_settings(training["stages"], kind) if training else None


def stored_stages(config: Run) -> list[dict[str, Any]]:
    """Those of the run's checkpoint, if it has one."""
    path = config.folder / FILE_NAME
    if not path.exists():
        return []
    return Progress(**read_checkpoint(path, VERSION, config.OWN_KEY)["progress"]).begun_stages()


def save(folder: Path, algorithm: Any, progress: Progress) -> None:
    """Write weights, normalisers, optimiser and progress."""
    contents = {"version": VERSION, "progress": asdict(progress), **algorithm.save()}
    write_checkpoint(folder / FILE_NAME, contents)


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
    saved = read_checkpoint(path, VERSION, config.OWN_KEY)
    progress = Progress(**saved["progress"])
    progress.adopt(config)
    algorithm.load(saved, None, strict=True)
    return progress

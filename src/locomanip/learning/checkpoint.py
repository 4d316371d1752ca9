"""Checkpoints that survive a kill, and that run no code when they are loaded."""

import pickle
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import torch

from locomanip.core.files import QuietFile, is_whole_archive, replacing_path
from locomanip.learning import migration
from locomanip.learning.recipe import Recipe, Stage

VERSION = 2
FILE_NAME = "checkpoint.pt"


@dataclass(kw_only=True)
class Checkpoint:
    """What a run is, and how far it has come. It holds its whole recipe."""

    env_id: str
    seed: int
    recipe: Recipe
    budget: int
    """The steps that the stages share, in proportion to their own."""
    starts: list[int] = field(default_factory=list)
    """The step at which each stage began, of those that have."""
    steps: int = 0
    iteration: int = 0
    seconds: float = 0.0
    parent: dict[str, Any] | None = None
    """How the policy that the run fine-tunes was trained."""
    curve: list[dict[str, float]] = field(default_factory=list)
    state: dict[str, Any] | None = None
    """The learner's, in the last stage that has begun."""

    def stage_budget(self, number: int) -> int:
        """The steps from this stage's start to its planned end, which no later stage moves."""
        own = [stage.steps for stage in self.recipe]
        return max(round(self.budget * sum(own[: number + 1]) / sum(own)) - self.starts[number], 1)

    def history(self) -> dict[str, Any]:
        """How the policy was trained so far, for its metadata."""
        begun = [
            {"from_step": start, **stage.as_data()}
            for start, stage in zip(self.starts, self.recipe, strict=False)
        ]
        kept = {n: getattr(self, n) for n in ("seed", "steps", "iteration", "seconds", "parent")}
        return {"trainer": f"locomanip/{begun[-1]['learner']}", "stages": begun, **kept}

    def write(self, path: Path) -> None:
        """The last one stays until this one is whole."""
        contents = {own.name: getattr(self, own.name) for own in fields(self)}
        contents |= {"version": VERSION, "recipe": [stage.as_data() for stage in self.recipe]}
        with replacing_path(path) as draft, QuietFile(draft, "w") as file:
            torch.save(contents, file)

    @classmethod
    def read(cls, path: Path, env_id: str) -> "Checkpoint":
        """`env_id` stands in where a checkpoint of version 1 names no task."""
        saved = _load(path)
        version = saved.pop("version", None) if isinstance(saved, dict) else None
        if version == 1 and "progress" in saved:
            saved = migration.upgraded(saved, env_id)
        elif isinstance(version, int) and version > VERSION:
            raise ValueError(f"{path} has format version {version}. Upgrade locomanip to use it.")
        elif version != VERSION or "recipe" not in saved:
            raise _damaged(path)
        return cls(**saved | {"recipe": tuple(map(Stage.from_data, saved["recipe"]))})


def _load(path: Path) -> Any:
    if not is_whole_archive(path):  # torch does not look at the checksums.
        raise _damaged(path)
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, ValueError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> ValueError:
    return ValueError(
        f"{path} is damaged, or is not a checkpoint of this trainer. "
        "Put back a copy of it, or choose another --out."
    )

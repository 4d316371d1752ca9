"""What the training loop asks of a learner, and what it tells one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from locomanip.policies import PolicyFile


class Machine(NamedTuple):
    """Where a run takes place. It may change when the run resumes."""

    device: str = "cpu"
    threads: int | None = None
    rank: int = 0
    processes: int = 1
    """Those that torchrun started, which train one policy together."""
    compile: bool = False


@dataclass(frozen=True, kw_only=True)
class Job:
    """One stage of one run."""

    env_id: str
    env_kwargs: Mapping[str, Any]
    """For `gym.make_vec`: the stage's changes to the task."""
    seed: int = 0
    iteration: int = 0
    """Those that the run has done, so that no stage or resumption meets the same worlds again."""
    folder: Path = Path()
    machine: Machine = field(default_factory=Machine)
    init: PolicyFile | None = None
    """A policy to fine-tune. A learner that cannot raises."""
    state: dict[str, Any] | None = None
    """Or else a `state_dict` to go on from: a checkpoint's, or that of the stage before."""


class Learner(Protocol):
    """Made as `Learner(settings, job)`."""

    shown: tuple[str, ...]
    """The scalars that go to the terminal and to `curve.csv`."""

    def iterate(self, done: int, budget: int) -> tuple[int, dict[str, float]]:
        """Learn a little, `done` steps into a stage of `budget`. Returns its steps, and scalars."""

    def state_dict(self) -> dict[str, Any]:
        """Tensors and plain data."""

    def export(self, path: Path, training: dict[str, Any]) -> None:
        """Write a policy file that has `training` in its metadata."""

    def close(self) -> None:
        """Free the worlds."""

"""A recipe is data: a tuple of stages, each with a learner, a length and changes to the task."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from locomanip.core.checks import check_count
from locomanip.learning.changes import CODE, described, merged
from locomanip.learning.settings import LearnerSettings

MAX_STEPS = 10**12


@dataclass(frozen=True)
class Stage:
    """A stretch of training under one set of settings.

    It goes on with the networks and optimisers of the stage before it, where they have the same
    form. Otherwise it fine-tunes that stage's policy.
    """

    learner: LearnerSettings
    steps: int
    """Env steps over all worlds and processes, or the planner's gradient steps."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `gym.make_vec`, with the additions of `changes.py`. Scoring leaves them out."""
    init: str | None = None
    """Start from this policy: a file, or an id for its reference."""
    restart: bool = False
    """Keep only the policy of the stage before, and start a new critic and optimiser."""
    env_id: str | None = None
    """Learn in this id's worlds, such as the shaped id's. It has to observe the same as the run's
    own id and drive the same joints. The run's policy is still written for its own id."""

    def __post_init__(self) -> None:
        if not isinstance(self.learner, LearnerSettings):
            raise TypeError(f"A stage's learner is settings such as PPO(), not {self.learner!r}.")
        check_count("steps", self.steps, MAX_STEPS)
        object.__setattr__(self, "init", self.init and os.fspath(self.init))

    def but(self, changes: Mapping[str, Any] | None = None, **settings: Any) -> "Stage":
        """A copy with more changes to the task, and with these of the learner's settings."""
        learner, changes = self.learner.but(**settings), merged(self.changes, changes or {})
        return replace(self, learner=learner, changes=changes)

    def then(
        self, steps: int, changes: Mapping[str, Any] | None = None, **settings: Any
    ) -> "Stage":
        """The stage that goes on from this one, and is like it but for these."""
        return replace(self.but(changes, **settings), steps=steps, init=None, restart=False)

    def continues(self, before: "Stage") -> bool:
        """Whether it takes over the whole state of the stage before it."""
        return not (self.restart or self.init) and self._shape() == before._shape()

    def as_data(self) -> dict[str, Any]:
        """As checkpoints and policy files hold it. Code in it is only named."""
        return {
            "learner": self.learner.NAME,
            "settings": described(self.learner.flat()),
            "steps": int(self.steps),
            "changes": described(self.changes),
            "init": self.init,
            "restart": self.restart,
        } | ({"env_id": self.env_id} if self.env_id else {})

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Stage":
        """A setting that is not mentioned has its default. Code stays a mere name."""
        kinds = {kind.NAME: kind for kind in LearnerSettings.__subclasses__()}
        if data["learner"] not in kinds:
            raise ValueError(f"There is no learner {data['learner']!r}. Import its settings first.")
        learner = kinds[data["learner"]]().but(**data["settings"])
        own = (data[name] for name in ("steps", "changes", "init", "restart"))
        return replace(cls(learner, *own), env_id=data.get("env_id"))

    @property
    def lacks_code(self) -> bool:
        """Whether it was read from a file, which could only name some of its terms."""
        return CODE in repr(self.changes)

    def _shape(self) -> object:
        seen = [described(self.changes.get(group)) for group in _OBSERVED]
        return self.learner.NAME, self.learner.shape(), seen, self.env_id


_OBSERVED = "observations", "critic_observations", "camera", "control"
Recipe: TypeAlias = tuple[Stage, ...]


def within(env_id: str, recipe: Recipe) -> Recipe:
    """The same stages, each with this `env_id`."""
    return tuple(replace(stage, env_id=env_id) for stage in recipe)

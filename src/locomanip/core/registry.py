"""Ids, and the entry in which each describes itself. Gymnasium's registry holds the entries."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec

from locomanip.core.task import Task

FORMER_NAMES: dict[str, str] = {}
"""For the `"module:name"` that a stored spec holds of a task that has since moved, its id."""


@dataclass(frozen=True, eq=False)
class TaskEntry:
    """All that belongs to an id. A part that is given as `"module:name"` loads on first use."""

    id: str
    max_episode_steps: int | None
    reference: Path | None
    """The folder of `ID.onnx`, its reference policy, and `ID.json`, that policy's scores."""
    parts: Mapping[str, Any]

    @cached_property
    def task(self) -> Task:
        """Marked with this id, so that its variants know where they come from."""
        return replace(self._given_task, origin=self.id)

    @property
    def parent(self) -> "TaskEntry | None":
        """The entry of the task that this one is a variant of."""
        origin = self._given_task.origin
        return entry_of(origin) if origin != self.id and origin in env_ids() else None

    @property
    def protocols(self) -> Mapping[str, Any]:
        """Its own. `evaluation.protocols_of` adds those that it inherits, and the generic ones."""
        return _loaded(self.parts["protocols"]) or {}

    @property
    def shaping(self) -> Mapping[str, Mapping[str, Any]]:
        """By group and name, the terms that recipes may add: its own, or else its parent's."""
        return _loaded(self.parts["shaping"]) or (self.parent.shaping if self.parent else {})

    @property
    def recipes(self) -> Mapping[str, Any]:
        """Its own. `learning.recipes_of` adds the generic ones."""
        return _loaded(self.parts["recipes"]) or {}

    @property
    def expert(self) -> Callable[[Any], Any] | None:
        """From an env to a scripted policy in it: its own, or else its parent's."""
        return _loaded(self.parts["expert"]) or (self.parent.expert if self.parent else None)

    @property
    def _given_task(self) -> Task:
        return resolve_task(self.parts["task"])

    def __reduce__(self) -> tuple[Any, ...]:
        return TaskEntry, (self.id, self.max_episode_steps, self.reference, self.parts)


class _InSpec(str):
    """Stands for an entry in its spec. JSON keeps the text, and a pickle the entry too."""

    entry: TaskEntry

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def register(
    env_id: str,
    task: Task | str,
    *,
    max_episode_steps: int | None,
    protocols: Mapping[str, Any] | str | None = None,
    shaping: Mapping[str, Mapping[str, Any]] | str | None = None,
    recipes: Mapping[str, Any] | str | None = None,
    expert: Callable[[Any], Any] | str | None = None,
    reference: str | PathLike[str] | None = None,
) -> TaskEntry:
    """Offer a task to `gym.make`, `gym.make_vec`, `train`, `evaluate` and the command line.

    Args:
        env_id: As in `"Mine-v0"`.
        task: A `Task`. This and the next four may be given as `"module:name"`, and then load on
            first use.
        max_episode_steps: A task with a `time_limit` of its own needs none.
        protocols: Each `evaluation.Protocol` by name, with the default first. Otherwise a variant
            has those of its parent that fit it, and any other task the generic ones.
        shaping: Terms that only training uses, as in `{"rewards": {"striding": term}}`.
        recipes: Each `learning.Recipe` by name. They add to the generic ones, or replace them.
        expert: From an env to a scripted policy, which is called with a batch of observations.
        reference: The folder of `ID.onnx`, the policy that `eval` and `play` take by default.
    """
    parts: dict[str, Any] = {"task": task, "protocols": protocols, "shaping": shaping}
    parts |= {"recipes": recipes, "expert": expert}
    folder = Path(reference).absolute() if reference else None
    entry = TaskEntry(env_id, max_episode_steps, folder, parts)
    # From JSON, a name imports a user's task. Ours are registered by then, wherever they lie.
    importable = isinstance(task, str) and not task.startswith("locomanip.")
    text = _InSpec(task if importable else env_id)
    text.entry = entry
    gym.register(
        env_id,
        entry_point="locomanip.core.env:TaskEnv",
        vector_entry_point="locomanip.core.vector_env:TaskVectorEnv",
        max_episode_steps=max_episode_steps,
        # The env checks both itself. These wrappers would not let a restore start an episode.
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"task": text},
    )
    return entry


def env_ids() -> list[str]:
    """Every id that runs on locomanip, including those that other packages have registered."""
    return [own.id for own in gym.registry.values() if isinstance(own.kwargs.get("task"), _InSpec)]


def spec_of(env_id: str) -> EnvSpec:
    """The registration of an id, which may be written `"module:Id"` as for `gym.make`."""
    module, _, name = env_id.rpartition(":")
    if module:
        importlib.import_module(module)
    if name not in env_ids():
        raise ValueError(f"There is no task {name!r}. Valid ids: {', '.join(env_ids())}.")
    return gym.spec(name)


def entry_of(env_id: str) -> TaskEntry:
    """The entry that `register` built."""
    return spec_of(env_id).kwargs["task"].entry


def task_of(env_id: str) -> Task:
    """The task behind an id. `dataclasses.replace` makes a variant of it."""
    return entry_of(env_id).task


def resolve_task(task: Task | str) -> Task:
    """From a task, its `"module:name"` or the id that it was registered as."""
    if isinstance(task, _InSpec):
        return task.entry.task
    if not isinstance(task, str):
        return task
    if (name := FORMER_NAMES.get(task, task)) in gym.registry:
        return task_of(name)
    if ":" not in task:
        raise ValueError(
            f"There is no task {task!r}. A spec from JSON holds only the id, so first import "
            "the module that registers it."
        )
    return pkgutil.resolve_name(task)


def _loaded(part: Any) -> Any:
    return pkgutil.resolve_name(part) if isinstance(part, str) else part

"""What an `EnvSpec` holds, in forms that come back from JSON, which is how Minari stores it."""

import os
import pkgutil
from collections.abc import Mapping
from enum import Enum
from typing import Any, Self

import gymnasium as gym


class RegisteredTask(str):
    """Stands for a task in its spec. JSON keeps the id, and a copy or a pickle the task too."""

    task: Any

    def __new__(cls, env_id: str, task: Any = None) -> Self:
        self = super().__new__(cls, env_id)
        self.task = task
        return self


def resolve_task(task: Any) -> Any:
    """From a task, its `"module:name"` or the id that it was registered as."""
    if not isinstance(task, str):
        return task
    if isinstance(task, RegisteredTask):
        return task.task
    if task in gym.registry:
        return resolve_task(gym.registry[task].kwargs["task"])
    if ":" not in task:
        raise ValueError(
            f"There is no task {task!r}. A spec from JSON holds only the id, so first import "
            "the module that registers it."
        )
    return pkgutil.resolve_name(task)


def plain(value: Any) -> Any:
    """An argument of `gym.make`, with its paths, arrays and enums as JSON can hold them."""
    if callable(value):
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Enum):
        return value.value
    return value.tolist() if hasattr(value, "tolist") else value

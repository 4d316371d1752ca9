"""The id under test, and the envs that checks make of it."""

from dataclasses import replace
from typing import Any
from unittest import SkipTest

import gymnasium as gym

from locomanip.core.extras import require
from locomanip.core.hooks import Moment, moment_of
from locomanip.core.overrides import configure
from locomanip.core.registry import spec_of, task_of

WARP = "warp-cpu"
WORLDS = 3
"""The fewest in which one world has a neighbour on each side."""
BRIEF: dict[str, Any] = {"autoreset_mode": "same_step", "max_episode_steps": 3}
"""For a batch that soon starts new episodes."""


def started(env_id: str, num_envs: int | None = None, seed: Any = 0, **kwargs: Any) -> Any:
    """An unwrapped single env, or a vector env, after its first reset. It observes rows."""
    kwargs = {"flat": True} | kwargs
    if num_envs is None:
        env: Any = gym.make(env_id, **kwargs).unwrapped
    else:
        env = gym.make_vec(env_id, num_envs, **kwargs)
    env.reset(seed=seed)
    return env


def at_joints(env_id: str) -> dict[str, Any]:
    """The arguments with which actions reach the joints directly, past any controller."""
    task = task_of(env_id)
    return {"control": "joints"} if task.controller and "control" in task.options else {}


def without_events(env_id: str, when: Moment) -> dict[str, None]:
    """For `events=`, together with `at_joints`: drops those that run at this moment."""
    events = configure(task_of(env_id), **at_joints(env_id)).events
    return {name: None for name, event in events.items() if moment_of(event) == when}


class Subject:
    """An id whose envs observe an `actor` and a `critic` row, and no images."""

    def __init__(self, env_id: str) -> None:
        self.id = spec_of(env_id).id
        self.task = task_of(self.id)
        self._shared: dict[str, tuple[Any, dict[str, Any]]] = {}

    def new_env(self, worlds: int | None = None, seed: Any = 0, **kwargs: Any) -> Any:
        """A single env, or a batch of `worlds`, after its first reset."""
        if kwargs.get("device") == WARP:
            require_extra("locomanip.physics.gpu", "gpu")
        return started(self.id, worlds, seed, **self.arguments | kwargs)

    def env(self, worlds: int | None = None, seed: Any = 0, **kwargs: Any) -> Any:
        """As `new_env`, but the same arguments give the same env, put back to its start.

        To build an env takes longer than most checks do.
        """
        key = repr((worlds, sorted(({"device": "cpu"} | kwargs).items())))
        if key not in self._shared:
            env = self.new_env(worlds, **kwargs)
            self._shared[key] = env, env.snapshot()
        env, start = self._shared[key]
        env.restore(start)
        env.reset(seed=seed)
        return env

    @property
    def arguments(self) -> dict[str, Any]:
        """For `gym.make`, to get such an env."""
        blind = {"task": replace(self.task, images={})} if self.task.images else {}
        return {"flat": True, "privileged": True, **blind}

    def close(self) -> None:
        """Close the shared envs."""
        while self._shared:
            self._shared.popitem()[1][0].close()


def require_extra(module: str, extra: str) -> Any:
    """Import `module`, or skip the check and say what to install."""
    try:
        return require(module, extra=extra)
    except ModuleNotFoundError as error:
        raise SkipTest(str(error)) from error

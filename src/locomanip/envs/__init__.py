"""The tasks, one file each, and their Gymnasium ids."""

import importlib
from typing import TYPE_CHECKING

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec

from locomanip.specs import RegisteredTask, resolve_task

if TYPE_CHECKING:
    from locomanip.core import Task

_ENTRY_POINT = "locomanip.core.env:TaskEnv"


def register(env_id: str, task: "Task | str", *, max_episode_steps: int | None) -> None:
    """Offer a task, or its `"module:name"`, to `gym.make` and `gym.make_vec`.

    A task with a `time_limit` of its own needs no `max_episode_steps`.
    """
    gym.register(
        env_id,
        entry_point=_ENTRY_POINT,
        vector_entry_point="locomanip.core.vector_env:TaskVectorEnv",
        max_episode_steps=max_episode_steps,
        # The env checks both itself. These wrappers would not let a restore start an episode.
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"task": task if isinstance(task, str) else RegisteredTask(env_id, task)},
    )


def env_ids() -> list[str]:
    """Every id that runs on locomanip, including those that other packages have registered."""
    return [spec.id for spec in gym.registry.values() if spec.entry_point == _ENTRY_POINT]


def spec_of(env_id: str) -> EnvSpec:
    """The registration of an id, which may be written `"module:Id"` as for `gym.make`."""
    module, _, name = env_id.rpartition(":")
    if module:
        importlib.import_module(module)
    if name not in env_ids():
        raise ValueError(f"There is no task {name!r}. Valid ids: {', '.join(env_ids())}.")
    return gym.spec(name)


def task_of(env_id: str) -> "Task":
    """The task behind an id. `dataclasses.replace` makes a variant of it."""
    return resolve_task(spec_of(env_id).kwargs["task"])


register("G1Seated-v0", "locomanip.envs.g1_seated:TASK", max_episode_steps=1000)
register("G1Walk-v0", "locomanip.envs.g1_walk:TASK", max_episode_steps=1000)
register("H12ForceStand-v0", "locomanip.envs.h1_2_force_stand:TASK", max_episode_steps=1000)
register("H12Pick-v0", "locomanip.envs.h1_2_chores:PICK", max_episode_steps=500)
register("H12Door-v0", "locomanip.envs.h1_2_chores:DOOR", max_episode_steps=500)
register("Go2ArmTrack-v0", "locomanip.envs.go2_arm_track:TASK", max_episode_steps=500)
register("Go2TactileTrack-v0", "locomanip.envs.go2_tactile_track:TASK", max_episode_steps=1600)
register("Go2Reorient-v0", "locomanip.envs.by_touch.reorient:TASK", max_episode_steps=None)
register("Go2Insert-v0", "locomanip.envs.by_touch.insert:TASK", max_episode_steps=None)
register("Go2ReorientInsert-v0", "locomanip.envs.by_touch.whole:TASK", max_episode_steps=None)
register("Go2Valve-v0", "locomanip.envs.by_touch.valve:TASK", max_episode_steps=None)
register("Go2Chip-v0", "locomanip.envs.by_touch.chip:TASK", max_episode_steps=None)
register("Go2Fruit-v0", "locomanip.envs.by_touch.fruit:TASK", max_episode_steps=None)
register("Go2Reorient-v1", "locomanip.envs.by_touch.reorient:TASK_V1", max_episode_steps=None)
register("Go2Insert-v1", "locomanip.envs.by_touch.insert:TASK_V1", max_episode_steps=None)
register("Go2ReorientInsert-v1", "locomanip.envs.by_touch.whole:TASK_V1", max_episode_steps=None)

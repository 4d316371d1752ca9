"""`gym.make_vec`: the step loop over a batch, in Gymnasium's three autoreset modes."""

from collections.abc import Sequence
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from locomanip.core.checks import check_count
from locomanip.core.gym.backends import select_backend
from locomanip.core.gym.base import BaseEnv
from locomanip.core.loop import Loop
from locomanip.core.overrides import configure
from locomanip.core.task import Task
from locomanip.physics import Array

MAX_EPISODE_STEPS = 2**53


class TaskVectorEnv(BaseEnv, VectorEnv):
    """Many worlds of a task. Arrays are NumPy's on `"cpu"`, and otherwise torch's.

    Args:
        task: A `Task`, or where to import it from, as `"module:name"`.
        num_envs: The number of worlds.
        device: `"cpu"`, `"cuda"`, `"cuda:N"`, or `"warp-cpu"` to try the GPU code without a GPU.
        num_threads: CPU threads; all cores by default.
        autoreset_mode: An `AutoresetMode`, or its name or value.
        max_episode_steps: Episodes are truncated after this many steps; with None or -1, only
            at the task's own time limit, if it has one.
        max_contacts: Overrides the task's room for contacts on MuJoCo Warp.
        max_constraints: Overrides the task's room for constraints on MuJoCo Warp.
        privileged: As for `TaskEnv`, like the remaining arguments.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 50}  # noqa: RUF012

    def __init__(
        self,
        task: Task | str,
        num_envs: int = 1,
        *,
        device: Any = "cpu",
        num_threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        max_contacts: int | None = None,
        max_constraints: int | None = None,
        privileged: bool = False,
        compile: bool = False,
        command: Any = None,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 480),
        **changes: Any,
    ) -> None:
        if max_episode_steps == -1:
            max_episode_steps = None
        if max_episode_steps is not None:
            check_count("max_episode_steps, unless it is -1,", max_episode_steps, MAX_EPISODE_STEPS)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        task = configure(task, render_mode=render_mode, **changes)
        backend = select_backend(
            task, num_envs, str(device), num_threads, max_contacts, max_constraints
        )
        make_loop = partial(Loop, task, backend, privileged=privileged, compile=compile)
        super().__init__(make_loop, command, render_mode, render_size)

        self.max_episode_steps = self._step_limit(max_episode_steps)
        physics = self.loop.physics
        self.num_envs, self.device = int(num_envs), physics.device
        self.single_action_space = self._action_space
        self.single_observation_space = self._observation_space
        self.action_space = batch_space(self._action_space, self.num_envs)
        self.observation_space = batch_space(self._observation_space, self.num_envs)
        self._ended = physics.zeros(dtype=physics.xp.bool)

    def state(self) -> Array:
        """The critic's observation of each world."""
        return self.loop.physics.copy(self.loop.critic_values())

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Reset all worlds, or those in `options["reset_mask"]`. World i is seeded `seed + i`."""
        self._check_options(options, "reset_mask")
        physics = self.loop.physics
        mask = (options or {}).get("reset_mask")
        if mask is None:
            mask = np.ones(self.num_envs, bool)
        else:
            self._require_reset()
        mask = physics.xp.asarray(mask, device=physics.device)
        if mask.shape != (self.num_envs,) or mask.dtype != physics.xp.bool:
            raise ValueError(f"reset_mask must be a boolean array of shape ({self.num_envs},).")
        seeds = self._seeds(seed, mask)
        if mask.any():
            self._finish_frames()
            self.loop.reset(mask, seeds)
        self._forget_images(mask)
        self._ended &= ~mask
        self._started = True
        return self._observation(physics.copy), {}

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        self._require_reset()
        loop, copy, mode = self.loop, self.loop.physics.copy, self.autoreset_mode
        restarting = self._ended & (mode is AutoresetMode.NEXT_STEP)
        any_restart = bool(restarting.any())  # Now, since a GPU is idle before the physics.
        self._finish_frames()
        loop.step(actions, void=restarting)
        self._forget_images()
        terminated = copy(loop.state.terminated)
        truncated = self._out_of_time(self.max_episode_steps) & ~restarting
        self._ended[:] = terminated | truncated
        info = self._info(truncated)
        if any_restart:
            loop.reset(restarting)
        elif mode is AutoresetMode.SAME_STEP and loop.physics.any(self._ended):
            info |= self._final_info(truncated)
            if self._ended.any():
                loop.reset(self._ended)
                self._forget_images(self._ended)
        return self._observation(copy), copy(loop.reward), terminated, truncated, info

    def render(self) -> Any:
        """One frame per world. Of more than 16, each is drawn only when it is read."""
        return self.view.draw_all() if self.render_mode else None

    def restore(self, snapshot: dict[str, Any]) -> None:
        self._finish_frames()
        super().restore(snapshot)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As in Gymnasium's own vector envs, one result per world. A method runs only once."""
        value = getattr(self, name)
        value = value(*args, **kwargs) if callable(value) else value
        by_world = name in ("render", "state") and value is not None
        return tuple(value) if by_world else (value,) * self.num_envs

    def close_extras(self, **kwargs: Any) -> None:
        self._finish_frames()
        self._release()

    def _finish_frames(self) -> None:
        """Frames that someone still holds are drawn before the worlds change."""
        if self._view:
            self._view.finish()

    def _arrays(self) -> dict[str, Array]:
        return super()._arrays() | {"ended": self._ended}

    def _seeds(self, seed: Any, mask: Array) -> list[int | None] | None:
        if seed is None and self._started:
            return None
        if isinstance(seed, Integral):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs:
            raise ValueError(f"Expected one seed or {self.num_envs} seeds, got {len(seeds)}.")
        if not self._started:
            seeds = [self.np_random.integers(2**63) if own is None else own for own in seeds]
        return [own if reset else None for own, reset in zip(seeds, mask.tolist(), strict=True)]

    def _info(self, truncated: Array) -> dict[str, Any]:
        loop, copy = self.loop, self.loop.physics.copy
        info = {
            "reward_terms": dict(zip(loop.task.rewards, copy(loop.reward_terms).T, strict=True)),
            "terminations": dict(
                zip(loop.task.terminations, copy(loop.terminations).T, strict=True)
            ),
            "diverged": copy(loop.diverged),
            **self._outcome(truncated),
        }
        return info | {f"_{key}": loop.physics.xp.ones_like(self._ended) for key in info}

    def _final_info(self, truncated: Array) -> dict[str, Any]:
        copy = self.loop.physics.copy
        if self.loop.physics.xp is np:
            final = np.full(self.num_envs, None)
            for world in np.flatnonzero(self._ended):
                final[world] = self._observation(lambda values: values[world].copy())  # noqa: B023
        else:  # Picking out rows would make the host wait for the device.
            final = self._observation(copy)
        return {
            "final_obs": final,
            "_final_obs": copy(self._ended),
            "final_info": self._info(truncated),
            "_final_info": copy(self._ended),
        }


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for member in AutoresetMode:
        if mode in (member, member.value, member.name, member.name.lower()):
            return member
    valid = ", ".join(member.value for member in AutoresetMode)
    raise ValueError(f"autoreset_mode must be an AutoresetMode or one of {valid}, not {mode!r}.")

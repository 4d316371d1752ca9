"""`gym.make`: the step loop at one world."""

from functools import partial
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np

from locomanip.core.gym.base import BaseEnv
from locomanip.core.gym.time_limit import enclosing_limit
from locomanip.core.loop import Loop
from locomanip.core.overrides import configure
from locomanip.core.task import Task
from locomanip.physics.single import SingleWorld


class TaskEnv(BaseEnv, gym.Env[Any, np.ndarray]):
    """One world of a task, on a `model` and `data` that may be edited.

    Args:
        task: A `Task`, or where to import it from, as `"module:name"`.
        privileged: Observe a dict of `actor` and `critic`, rather than the actor's values alone.
        compile: Run a step's terms as machine code. It needs torch and a C++ compiler.
        command: A fixed command in place of random ones.
        render_mode: `"rgb_array"` or `"human"`.
        render_size: Width and height of a frame.
        **changes: The arguments of `configure`, such as `rewards=`.
    """

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": 50}  # noqa: RUF012

    def __init__(
        self,
        task: Task | str,
        *,
        privileged: bool = False,
        compile: bool = False,
        command: Any = None,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 480),
        **changes: Any,
    ) -> None:
        task = configure(task, render_mode=render_mode, **changes)
        backend = partial(SingleWorld, substeps=task.substeps)
        make_loop = partial(Loop, task, backend, privileged=privileged, compile=compile)
        super().__init__(make_loop, command, render_mode, render_size)
        self.action_space, self.observation_space = self._action_space, self._observation_space

    @property
    def model(self) -> mujoco.MjModel:
        """MuJoCo's model. An edit takes effect at once, and is nominal for later random draws."""
        return self.loop.physics.model

    @property
    def data(self) -> mujoco.MjData:
        """MuJoCo's data. The next step starts from whatever it holds."""
        return self.loop.physics.host(0)[1]

    def state(self) -> np.ndarray:
        """The critic's observation."""
        return _row(self.loop.critic_values())

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._check_options(options)
        super().reset(seed=seed)
        if seed is None and not self._started:
            seed = int(self.np_random.integers(2**63))
        self.loop.reset(seeds=[seed])
        self._forget_images()
        self._started = True
        if self.render_mode == "human":
            self.render()
        return self._observation(_row), {}

    def step(self, action: np.ndarray) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._require_reset()
        loop, action = self.loop, np.asarray(action)
        if action.shape != (shape := self._action_space.shape):
            raise ValueError(f"Expected an action of shape {shape}, got {action.shape}.")
        limit = enclosing_limit(int(loop.state.steps[0]) // loop.task.control_steps)
        loop.step(action[None])
        self._forget_images()
        if self.render_mode == "human":
            self.render()
        task, truncated = loop.task, self._out_of_time(self._step_limit(limit))
        info = {
            "reward_terms": dict(zip(task.rewards, loop.reward_terms[0].tolist(), strict=True)),
            "terminations": dict(
                zip(task.terminations, loop.terminations[0].tolist(), strict=True)
            ),
            "diverged": loop.diverged.item(),
            **{name: value.item() for name, value in self._outcome(truncated).items()},
        }
        return (
            self._observation(_row),
            loop.reward.item(),
            loop.state.terminated.item(),
            truncated.item(),
            info,
        )

    def render(self) -> Any:
        return self.view.draw(0) if self.render_mode else None

    def close(self) -> None:
        self._release()


def _row(values: np.ndarray) -> np.ndarray:
    return values[0].copy()

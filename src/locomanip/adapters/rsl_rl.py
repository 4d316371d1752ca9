"""Our vector envs as rsl_rl's `VecEnv`."""

from functools import cached_property, partial
from typing import Any

import gymnasium as gym
from gymnasium.vector import AutoresetMode

from locomanip.core import Array
from locomanip.core.extras import require

VecEnv: Any = require("rsl_rl.env", extra="ppo").VecEnv

import torch  # noqa: E402
from tensordict import TensorDict  # noqa: E402


class RslRlVecEnv(VecEnv):
    """Worlds of a task, with the observation groups `actor` and `critic`.

    Args:
        env_id: A locomanip id.
        num_envs: The number of worlds.
        seed: Seeds world i with `seed + i`.
        action_scale: Multiplies the learner's actions, so that it may work in a paper's units.
        **kwargs: For `gym.make_vec`.
    """

    def __init__(
        self,
        env_id: str,
        num_envs: int,
        *,
        seed: int | None = None,
        action_scale: float = 1.0,
        **kwargs: Any,
    ) -> None:
        fixed: Any = {"privileged": True, "flat": True, "autoreset_mode": AutoresetMode.DISABLED}
        env: Any = gym.make_vec(env_id, num_envs, **fixed, **kwargs)
        self.env = env
        self.action_scale = action_scale
        self.num_envs = num_envs
        self.num_actions = self.env.single_action_space.shape[0]
        self.max_episode_length = self.env.max_episode_steps
        self.device = torch.device(self.env.device)
        self.cfg = {"env_id": env_id, "action_scale": action_scale}
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start every world again. rsl_rl itself never calls this."""
        self._observations = self._groups(self.env.reset(seed=seed)[0])

    @property
    def episode_length_buf(self) -> torch.Tensor:
        """Steps into each episode. Assigning it staggers the time-outs."""
        return torch.as_tensor(self.env.loop.state.steps) // self.env.loop.task.control_steps

    @episode_length_buf.setter
    def episode_length_buf(self, steps: torch.Tensor) -> None:
        torch.as_tensor(self.env.loop.state.steps).copy_(steps * self.env.loop.task.control_steps)

    def get_observations(self) -> TensorDict:
        """The observations that the last step or reset returned."""
        return self._observations

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict]:
        """Step, and reset the worlds that end. `extras["final_obs"]` is from before that reset."""
        final, reward, terminated, truncated, info = self.env.step(
            actions.detach() * self.action_scale
        )
        ended = terminated | truncated
        self._observations = self._groups(self.env.reset(options={"reset_mask": ended})[0])
        log = {f"reward/{name}": value for name, value in info["reward_terms"].items()}
        log |= {f"termination/{name}": value for name, value in info["terminations"].items()}
        log["termination/diverged"] = info["diverged"]
        extras = {
            "time_outs": torch.as_tensor(truncated & ~terminated),
            "final_obs": self._groups(final),
            "log": {name: torch.as_tensor(value) for name, value in log.items()},
        }
        return self._observations, torch.as_tensor(reward).float(), torch.as_tensor(ended), extras

    def mirrored(self, group: str, values: torch.Tensor) -> torch.Tensor:
        """Observations or actions with left and right swapped."""
        order, signs = self.mirrors[group]
        return values.index_select(-1, order) * signs

    def close(self) -> None:
        """Close the underlying env."""
        self.env.close()

    @cached_property
    def mirrors(self) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
        """The env's `mirror(group)` for `actor`, `critic` and `action`, on the device."""
        tensor = partial(torch.as_tensor, device=self.device)
        mirrors = {group: self.env.mirror(group) for group in self.env.layout}
        return {group: (tensor(order), tensor(signs)) for group, (order, signs) in mirrors.items()}

    def _groups(self, observation: dict[str, Array]) -> TensorDict:
        tensors = {group: torch.as_tensor(values) for group, values in observation.items()}
        return TensorDict(tensors, batch_size=[self.num_envs])


def augment_with_mirror(
    env: RslRlVecEnv, obs: TensorDict | None = None, actions: torch.Tensor | None = None
) -> tuple[TensorDict | None, torch.Tensor | None]:
    """The `data_augmentation_func` of rsl_rl's symmetry: each input, then its mirror image."""
    if obs is not None:
        groups = {name: torch.cat((rows, env.mirrored(name, rows))) for name, rows in obs.items()}
        obs = TensorDict(groups, batch_size=[2 * len(obs)])
    if actions is not None:
        actions = torch.cat((actions, env.mirrored("action", actions)))
    return obs, actions

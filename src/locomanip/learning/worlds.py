"""The batch that a learner acts in, and what is worth plotting of its steps."""

from typing import Any

import torch
from tensordict import TensorDict

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.core.random import first_seed
from locomanip.learning.learner import Job

SHOWN = ("run/reward", "run/failures", "run/episode_return", "run/episode_length")


class Worlds(RslRlVecEnv):
    """Keeps each step's terms until `summary` is called."""

    def __init__(self, job: Job, worlds: int, action_scale: float) -> None:
        own = job.machine
        machine: Any = {"device": own.device, "num_threads": own.threads, "compile": own.compile}
        kwargs = {name: own for name, own in job.env_kwargs.items() if name != "flat"}
        super().__init__(job.env_id, worlds, action_scale=action_scale, **machine, **kwargs)
        if self.max_episode_length is None:
            raise ValueError(f"To be trained on, {job.env_id} needs a max_episode_steps.")
        self._seed: int | None = first_seed("train", [job.seed, job.machine.rank, job.iteration])
        self._logs: list[dict[str, torch.Tensor]] = []
        self._ended: list[torch.Tensor] = []
        # An episode whose time-out was brought forward has no return or length to speak of.
        self._episodes = torch.full((worlds, 2), torch.nan, device=self.device)

    def begin(self) -> TensorDict:
        """The current observations. The first call seeds torch and the worlds.

        Each process, stage and resumption meets worlds of its own, with staggered time-outs.
        """
        if self._seed is not None:
            torch.manual_seed(self._seed)
            self.reset(self._seed)
            clocks = torch.randint_like(self.episode_length_buf, self.max_episode_length)
            self.episode_length_buf, self._seed = clocks, None
        return self.get_observations()

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, Any]:
        obs, rewards, dones, extras = super().step(actions)
        self._logs.append(extras["log"] | {"run/reward": rewards})
        self._episodes += torch.stack((rewards, torch.ones_like(rewards)), -1)
        self._ended.append(torch.where(dones[:, None], self._episodes, torch.nan))
        self._episodes.masked_fill_(dones[:, None], 0.0)
        return obs, rewards, dones, extras

    def summary(self) -> dict[str, float]:
        """Each term's mean per second since the last call, and the episodes that have ended."""
        names, period = list(self._logs[0]), self.env.loop.state.period
        means = [torch.stack([log[name] for log in self._logs]).float().mean() for name in names]
        rates = {name: mean.item() / period for name, mean in zip(names, means, strict=True)}
        failures = [f"termination/{name}" for name in self.env.failures]
        earned, length = torch.cat(self._ended).nanmean(0).tolist()
        self._logs, self._ended = [], []
        return rates | {
            "run/failures": sum(rates.get(name, 0.0) for name in failures),
            "run/episode_return": earned,
            "run/episode_length": length,
        }

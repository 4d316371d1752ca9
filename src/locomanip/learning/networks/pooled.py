"""An actor for long histories: it averages older frames, and estimates what it cannot sense."""

from itertools import pairwise
from typing import Any

import torch
from rsl_rl.models import MLPModel
from rsl_rl.modules import MLP
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict
from torch.nn.functional import mse_loss

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.networks.estimating import EstimatingActor, EstimatorTraining
from locomanip.learning.networks.tying import Mirror, Tie, joined, part_of
from locomanip.learning.ppo.settings import PPO

AGES = (0, 1, 3)
"""Each pool runs from one of these ages to the next, and the last one to the oldest frame."""
ESTIMATED = ("linear_velocity", "trunk_com", "height")
"""Terms of the critic."""


class PooledActor(EstimatingActor):
    """Acts on the pools and on the estimates that it makes from them."""

    pooling: torch.Tensor

    def __init__(self, settings: PPO, env: RslRlVecEnv, *args: Any, **kwargs: Any) -> None:
        critic = env.env.layout["critic"]
        if not set(ESTIMATED) <= set(critic) or "clock" not in env.env.layout["actor"]:
            raise ValueError(f"The variant pooled is for the Go2's tasks, not {env.env.spec.id}.")
        frames = env.env.loop.task.history[0].frames
        self.frame = env.env.layout["actor"]["clock"].stop // frames
        self.estimated = [critic[name] for name in ESTIMATED]
        self._sizes = len(AGES) * self.frame, sum(s.stop - s.start for s in self.estimated)
        if settings.tied:
            self._mirror = joined(*(part_of(env.mirrors["critic"], s) for s in self.estimated))
        super().__init__(*args, **kwargs)
        self.estimator = MLP(
            *self._sizes, settings.networks.estimator, settings.networks.activation
        )
        ages = torch.arange(frames).flip(0)
        pools = torch.stack([(a <= ages) & (ages < b) for a, b in pairwise((*AGES, frames))])
        self.register_buffer("pooling", pools / pools.sum(1, keepdim=True))

    def get_latent(self, obs: TensorDict, *_: Any) -> torch.Tensor:
        pools = self.pools(obs["actor"])
        with torch.no_grad():  # No policy gradient reaches the estimator.
            estimates = self.estimator(pools)
        return torch.cat((pools, estimates), -1)

    def pools(self, observation: torch.Tensor) -> torch.Tensor:
        """The normalised frames' means, newest first."""
        frames = self.obs_normalizer(observation)[:, : self.pooling.shape[1] * self.frame]
        frames = frames.unflatten(1, (-1, self.frame))
        return (self.pooling @ frames).flatten(1)

    def ties(self, inputs: Mirror, outputs: Mirror) -> list[Tie]:
        """Each network, with how its input and its output mirror."""
        pools = joined(*[part_of(inputs, slice(0, self.frame))] * len(AGES))
        return [
            (self.mlp, joined(pools, self._mirror), outputs),
            (self.estimator, pools, self._mirror),
        ]

    def _get_latent_dim(self) -> int:
        return sum(self._sizes)


class Regression(EstimatorTraining):
    """Fits the estimator to the critic's values, as the critic normalises them."""

    def __init__(self, settings: PPO, actor: PooledActor, critic: MLPModel) -> None:
        super().__init__(settings.updates)
        self.estimator, self._pools, self._spans = actor.estimator, actor.pools, actor.estimated
        self._normalize = critic.obs_normalizer.forward
        self.start_optimizer()

    def _samples(self, storage: RolloutStorage) -> tuple[torch.Tensor, ...]:
        seen = storage.observations.flatten(0, 1)
        truth = self._normalize(seen["critic"])
        return self._pools(seen["actor"]), torch.cat([truth[:, s] for s in self._spans], -1)

    def _losses(self, *samples: torch.Tensor) -> dict[str, torch.Tensor]:
        pools, truth = samples
        return {"estimates": mse_loss(self.estimator(pools), truth)}

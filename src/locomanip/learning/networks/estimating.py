"""What actors with a state estimator share. PPO trains the policy, and these the estimator."""

import copy

import torch
from rsl_rl.models import MLPModel
from rsl_rl.storage import RolloutStorage
from rsl_rl.utils import reduce_gradients_in_buckets

from locomanip.learning.ppo.settings import Updates
from locomanip.learning.soap import Soap

BUCKET_MB = 25


class EstimatingActor(MLPModel):
    """Exports with everything that its `get_latent` does."""

    def as_onnx(self) -> torch.nn.Module:
        # A distribution that has been used cannot be copied, and the mean does not need it.
        actor = copy.deepcopy(self, {id(self.distribution): None})
        actor.forward = lambda observation: actor.mlp(actor.get_latent({"actor": observation}))
        return actor


class EstimatorTraining(torch.nn.Module):
    """Supervised learning from each rollout, with an optimiser of its own."""

    def __init__(self, updates: Updates) -> None:
        super().__init__()
        self._updates = updates

    def start_optimizer(self) -> None:
        """Call this once all the parameters are in place."""
        optimizer = Soap if self._updates.optimizer == "soap" else torch.optim.Adam
        self.optimizer = optimizer(self.parameters(), self._updates.learning_rate)

    def update(self, storage: RolloutStorage) -> dict[str, float]:
        """Learn from a rollout. Returns the mean of each loss."""
        samples, updates = self._samples(storage), self._updates
        steps = [
            self._step(*(values[rows] for values in samples))
            for _ in range(updates.estimator_epochs)
            for rows in torch.randperm(len(samples[0])).tensor_split(updates.estimator_minibatches)
        ]
        return {name: torch.stack([s[name] for s in steps]).mean().item() for name in steps[0]}

    def _samples(self, storage: RolloutStorage) -> tuple[torch.Tensor, ...]:
        raise NotImplementedError

    def _losses(self, *samples: torch.Tensor) -> dict[str, torch.Tensor]:
        raise NotImplementedError

    def _step(self, *samples: torch.Tensor) -> dict[str, torch.Tensor]:
        losses = self._losses(*samples)
        torch.stack(list(losses.values())).sum().backward()
        if torch.distributed.is_initialized():
            reduce_gradients_in_buckets(
                self.parameters(), torch.distributed.get_world_size(), BUCKET_MB
            )
        torch.nn.utils.clip_grad_norm_(self.parameters(), 10.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {name: loss.detach() for name, loss in losses.items()}

"""Training the actor's estimator as a hybrid internal model (Long et al., arXiv 2312.11460).

Its velocity regresses on the true one. Its code learns to fall into the same prototypes as an
embedding of the next frame.
"""

import torch
from rsl_rl.modules import MLP
from rsl_rl.storage import RolloutStorage
from torch.nn.functional import mse_loss, normalize

from locomanip.learning.networks.context import CODE, ContextActor
from locomanip.learning.networks.estimating import EstimatorTraining
from locomanip.learning.ppo.settings import PPO

PROTOTYPES, TEMPERATURE = 64, 3.0


class InternalModel(EstimatorTraining):
    """What only training needs: the embedding, the prototypes and their optimiser."""

    def __init__(self, settings: PPO, actor: ContextActor) -> None:
        super().__init__(settings.updates)
        self.estimator, self._frames, self._layout = actor.estimator, actor.frames, actor.layout
        widths, activation = settings.networks.estimator, settings.networks.activation
        self.embedding = MLP(actor.layout.frame, CODE, widths, activation)
        self.prototypes = torch.nn.Parameter(torch.randn(PROTOTYPES, CODE))
        self.start_optimizer()

    def _samples(self, storage: RolloutStorage) -> tuple[torch.Tensor, ...]:
        """Each step of a rollout whose next one is in the same episode."""
        layout, goes_on = self._layout, ~storage.dones[:-1, :, 0].bool()
        now, following = storage.observations[:-1][goes_on], storage.observations[1:][goes_on]
        return (
            self._frames(now["actor"]),
            now["critic"][:, layout.velocity],
            following["critic"][:, : layout.frame],
        )

    def _losses(self, *samples: torch.Tensor) -> dict[str, torch.Tensor]:
        frames, velocity, next_frame = samples
        estimate, code = self.estimator(frames)
        codes = torch.stack((code, normalize(self.embedding(next_frame), dim=-1)))
        scores = codes @ normalize(self.prototypes, dim=-1).T
        swapped = _sinkhorn(scores.detach()).flip(0)
        swap = -(swapped * (scores / TEMPERATURE).log_softmax(-1)).mean()
        return {"velocity": mse_loss(estimate, velocity), "swap": swap}


def _sinkhorn(scores: torch.Tensor, sharpness: float = 20.0, rounds: int = 3) -> torch.Tensor:
    """Soft assignments of samples (axis 1) that use all prototypes (axis 2) about equally."""
    shares = (scores * sharpness).exp()
    for _ in range(rounds):
        shares = shares / shares.sum(1, keepdim=True)
        shares = shares / shares.sum(2, keepdim=True)
    return shares

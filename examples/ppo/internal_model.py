"""Training the actor's estimator as a hybrid internal model (Long et al., arXiv 2312.11460).

Its velocity regresses on the true one. Its code learns to fall into the same prototypes as an
embedding of the next frame.
"""

import torch
from rsl_rl.modules import MLP
from rsl_rl.storage import RolloutStorage
from rsl_rl.utils import reduce_gradients_in_buckets
from torch.nn.functional import mse_loss, normalize

from examples.ppo.config import Config
from examples.ppo.context import CODE, ContextActor
from examples.ppo.soap import Soap

PROTOTYPES, TEMPERATURE = 64, 3.0
BUCKET_MB = 25


class InternalModel(torch.nn.Module):
    """What only training needs: the embedding, the prototypes and their optimiser."""

    def __init__(self, config: Config, actor: ContextActor) -> None:
        super().__init__()
        self.estimator, self._frames, self._layout = actor.estimator, actor.frames, actor.layout
        self._epochs, self._minibatches = config.estimator_epochs, config.estimator_minibatches
        self.embedding = MLP(actor.layout.frame, CODE, config.estimator, config.activation)
        self.prototypes = torch.nn.Parameter(torch.randn(PROTOTYPES, CODE))
        optimizer = Soap if config.optimizer == "soap" else torch.optim.Adam
        self.optimizer = optimizer(self.parameters(), config.learning_rate)

    def update(self, storage: RolloutStorage) -> dict[str, float]:
        """Learn from each step of a rollout whose next one is in the same episode."""
        layout, goes_on = self._layout, ~storage.dones[:-1, :, 0].bool()
        now, following = storage.observations[:-1][goes_on], storage.observations[1:][goes_on]
        samples = (
            self._frames(now["actor"]),
            now["critic"][:, layout.velocity],
            following["critic"][:, : layout.frame],
        )
        losses = []
        for _ in range(self._epochs):
            for rows in torch.randperm(len(now)).tensor_split(self._minibatches):
                losses.append(self._step(*(values[rows] for values in samples)))
        return dict(zip(("velocity", "swap"), torch.stack(losses).mean(0).tolist(), strict=True))

    def _step(
        self, frames: torch.Tensor, velocity: torch.Tensor, next_frame: torch.Tensor
    ) -> torch.Tensor:
        estimate, code = self.estimator(frames)
        codes = torch.stack((code, normalize(self.embedding(next_frame), dim=-1)))
        scores = codes @ normalize(self.prototypes, dim=-1).T
        swapped = _sinkhorn(scores.detach()).flip(0)
        swap = -(swapped * (scores / TEMPERATURE).log_softmax(-1)).mean()
        losses = torch.stack((mse_loss(estimate, velocity), swap))
        losses.sum().backward()
        if torch.distributed.is_initialized():
            reduce_gradients_in_buckets(
                self.parameters(), torch.distributed.get_world_size(), BUCKET_MB
            )
        torch.nn.utils.clip_grad_norm_(self.parameters(), 10.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return losses.detach()


def _sinkhorn(scores: torch.Tensor, sharpness: float = 20.0, rounds: int = 3) -> torch.Tensor:
    """Soft assignments of samples (axis 1) that use all prototypes (axis 2) about equally."""
    shares = (scores * sharpness).exp()
    for _ in range(rounds):
        shares = shares / shares.sum(1, keepdim=True)
        shares = shares / shares.sum(2, keepdim=True)
    return shares

"""Two losses on the actor's mean, after CAPS (Mysore et al., arXiv 2012.06644).

A reward teaches smoothness only through the noise of the advantages. These have exact gradients.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from rsl_rl.models import MLPModel

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.ppo.settings import Updates
from locomanip.observations import last_action


class Restraint:
    """smoothness |mean - last action|² + centring |mean|², in the network's units."""

    def __init__(self, updates: Updates, env: RslRlVecEnv) -> None:
        self._updates, observed = updates, env.env.loop.task.observations
        names = [name for name, own in observed.items() if own.term is last_action]
        if not names:
            raise ValueError("smoothness and centring need an actor that observes `last_action`.")
        self._columns = env.env.layout["actor"][names[0]]
        self._unit = env.action_scale * observed[names[0]].scale

    @contextmanager
    def on(self, actor: MLPModel) -> Iterator[None]:
        """rsl_rl's update has no place for another loss, so the gradient joins on its way back."""
        with actor.register_forward_hook(self._pull):
            yield

    def _pull(self, actor: MLPModel, arguments: tuple[Any, ...], _: torch.Tensor) -> None:
        if (mean := actor.output_mean).requires_grad:
            now, last = mean.detach(), arguments[0]["actor"][:, self._columns] / self._unit
            pull = self._updates.smoothness * (now - last) + self._updates.centring * now
            mean.register_hook(lambda gradient: gradient + 2 * pull / len(pull))

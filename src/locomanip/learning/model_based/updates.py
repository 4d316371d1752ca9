"""The model and the actor, and how each of them learns."""

import copy
from typing import Any

import torch
from rsl_rl.models import MLPModel
from torch import nn

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.model_based.dynamics import Dynamics
from locomanip.learning.model_based.imagination import Imagination
from locomanip.learning.model_based.replay import Replay, Steps
from locomanip.learning.model_based.settings import ModelBased
from locomanip.learning.networks.tying import TiedWeights
from locomanip.learning.soap import Soap

FOLLOWING = 0.04
"""How far an average moves towards its network after each update."""
SHORTFALLS = 4096


class Updates:
    """Imagining uses a running average of the model, and the export one of the actor."""

    def __init__(self, settings: ModelBased, env: RslRlVecEnv, actor: MLPModel) -> None:
        self._ties = TiedWeights(actor, env.mirrors["actor"], env.mirrors["action"])
        self._settings, self.actor, self.model = settings, actor, Dynamics(settings.model, env)
        self.mean_actor, self.mean_model = (
            copy.deepcopy(own).requires_grad_(False) for own in (actor, self.model)
        )
        self.replay, self.imagination = (
            Replay(env, settings.experience.capacity),
            Imagination(settings.imagining, settings.costs, env),
        )
        self._actor_optimizer = Soap(
            actor.mlp.parameters(), settings.imagining.actor_rate, refresh=20
        )
        self._model_optimizer = Soap(self.model.parameters(), settings.model.model_rate, refresh=40)
        self._shortfalls = torch.zeros(1, len(self.model.mean))
        self._calibrated = False

    @torch.no_grad()
    def remember(self, steps: Steps) -> dict[str, float]:
        """Keep real steps, and note how wrong the model is about them."""
        self.replay.add(steps)
        if not self._calibrated:
            return {}
        with self._precision():
            loss, shortfalls = self.mean_model.loss(steps)
        self._shortfalls = torch.cat((shortfalls[0].clip(-3, 3), self._shortfalls))[:SHORTFALLS]
        return {"loss/new_steps": loss.item()}

    def fit_model(self, rate: float) -> dict[str, float]:
        """One update."""
        if not self._calibrated:
            steps, self._calibrated = self.replay.sample(len(self.replay) + 2, 0.0), True
            for own in (self.model, self.mean_model):
                own.calibrate(steps)
        window = self._settings.model.window
        steps = self.replay.sample(self._settings.model.model_batch // window, 0.35, window)
        with self._precision():
            loss, _ = self.model.loss(steps)
        self.model.zero_grad()
        loss.backward()
        self._descend(self._model_optimizer, rate)
        _follow(self.mean_model, self.model)
        return {"loss/model": loss.item()}

    def improve_actor(self, rate: float) -> dict[str, float]:
        """One update."""
        starts = self.imagination.starts(
            self.replay.sample(2 * self._settings.imagining.actor_batch, 0.8).state[0]
        )
        model = copy.deepcopy(self.mean_model)
        if self._settings.bfloat16:  # Once, rather than at each imagined step.
            model.deep.bfloat16(), model.direct.bfloat16()
        with self._precision():
            costs = self.imagination.costs(self.actor, model, starts, self._shortfalls)
        self.actor.zero_grad()
        torch.stack(list(costs.values())).sum().backward()
        self._ties.tie_gradients()
        self._descend(self._actor_optimizer, rate)
        self._ties.tie_weights()
        _follow(self.mean_actor, self.actor)
        return {f"cost/{name}": cost.item() for name, cost in costs.items()}

    def save(self) -> dict[str, Any]:
        """Everything that a checkpoint holds."""
        replay = self.replay
        kept = (
            replay.rows if len(replay) == len(replay.rows) else replay.rows[: len(replay)].clone()
        )
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return parts | {"steps": kept, "count": replay.count, "calibrated": self._calibrated}

    def load(self, saved: dict[str, Any]) -> None:
        """Go on from that."""
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        self.replay.rows[: len(saved["steps"])] = saved["steps"]
        self.replay.count, self._calibrated = saved["count"], saved["calibrated"]

    def _parts(self) -> dict[str, Any]:
        return {
            "actor": self.actor,
            "mean_actor": self.mean_actor,
            "actor_optimizer": self._actor_optimizer,
            "dynamics": self.model,
            "mean_dynamics": self.mean_model,
            "dynamics_optimizer": self._model_optimizer,
        }

    def _precision(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self._settings.bfloat16)

    def _descend(self, optimizer: Soap, rate: float) -> None:
        (group,) = optimizer.param_groups
        group["lr"] = rate
        nn.utils.clip_grad_norm_(group["params"], 1.0, error_if_nonfinite=True)
        with self._precision():
            optimizer.step()


@torch.no_grad()
def _follow(average: nn.Module, network: nn.Module) -> None:
    for own, theirs in zip(average.parameters(), network.parameters(), strict=True):
        own.lerp_(theirs, FOLLOWING)

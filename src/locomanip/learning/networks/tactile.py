"""Stage 2's actor: the legs of stage 1, and a reflex from the error in touch to the gripper."""

from typing import Any

import torch
from rsl_rl.modules import MLP
from tensordict import TensorDict

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.networks.pooled import PooledActor
from locomanip.learning.ppo.settings import PPO

FEELING_SCALE = (20.0, *[2.0] * 4, *[10.0] * 4)
"""For the width, the touch and its error."""
NUDGES = 7
"""The last actions, which shift and turn the gripper and change its width."""


class Heads(torch.nn.Module):
    """The nudges are gains times the error, so that a touch as planned changes nothing."""

    def __init__(self, latent: int, legs: int, settings: PPO) -> None:
        super().__init__()
        networks = settings.networks
        self.legs = MLP(latent, legs, networks.actor, networks.activation)
        self.gains = MLP(len(FEELING_SCALE), 4 * NUDGES, (32, 32), networks.activation)
        self.frozen = settings.fine_tuning.frozen
        for parameter in self.gains[-1].parameters():
            torch.nn.init.zeros_(parameter)

    def __getitem__(self, layer: int) -> torch.nn.Module:
        return self.legs[layer]

    def forward(self, latent: torch.Tensor) -> torch.Tensor:
        body, feeling = latent[:, : -len(FEELING_SCALE)], latent[:, -len(FEELING_SCALE) :]
        gains = self.gains(feeling).unflatten(1, (-1, 4))
        parts = {"legs": self.legs(body), "reflex": (gains * feeling[:, None, -4:].tanh()).sum(-1)}
        return torch.cat(
            [own.detach() if name == self.frozen else own for name, own in parts.items()], -1
        )


class TactileActor(PooledActor):
    """The legs do not see the touch. The normaliser and the estimator stay those of stage 1."""

    feeling_scale: torch.Tensor

    def __init__(self, settings: PPO, env: RslRlVecEnv, *args: Any, **kwargs: Any) -> None:
        if "touch_error" not in env.env.layout["actor"]:
            raise ValueError(f"The variant tactile needs a touch error, unlike {env.env.spec.id}.")
        super().__init__(settings, env, *args, **kwargs)
        self.mlp = Heads(self._get_latent_dim(), env.num_actions - NUDGES, settings)
        self.obs_normalizer.until = 0
        self.register_buffer("feeling_scale", torch.tensor(FEELING_SCALE))

    def get_latent(self, obs: TensorDict, *_: Any) -> torch.Tensor:
        feeling = obs["actor"][:, self.pooling.shape[1] * self.frame :] * self.feeling_scale
        return torch.cat((super().get_latent(obs), feeling), -1)

    def widened(self, stage_1: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """This actor's own state, with a stage-1 actor's wherever that has a part."""
        state = self.state_dict()
        for name, values in stage_1.items():
            own = state.get(name.replace("mlp.", "mlp.legs."))
            if own is not None:
                own[tuple(map(slice, values.shape))] = values
        return state

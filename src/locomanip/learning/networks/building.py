"""A new actor and critic for PPO."""

from functools import partial
from typing import Any

import torch
from rsl_rl.models import MLPModel

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.core.names import by_pattern
from locomanip.learning.networks.context import ContextActor, ContextCritic, Layout
from locomanip.learning.networks.pooled import PooledActor
from locomanip.learning.networks.tactile import TactileActor
from locomanip.learning.ppo.settings import PPO

GROUPS = {"actor": ["actor"], "critic": ["critic"]}
"""The actor never sees the critic's privileged observations."""


class Critic(MLPModel):
    """Clips its normalised inputs: a rare contact can lie hundreds of deviations out."""

    def get_latent(self, *args: Any) -> torch.Tensor:
        return super().get_latent(*args).clip(-5.0, 5.0)


def make_networks(settings: PPO, env: RslRlVecEnv) -> tuple[MLPModel, MLPModel]:
    """The actor starts near the default pose."""
    obs, networks, noise = env.get_observations(), settings.networks, settings.exploration
    shared = {"activation": networks.activation, "obs_normalization": True}
    gaussian = {"class_name": "GaussianDistribution", "std_type": "log"}
    actor = _actor_class(settings, env)(
        obs, GROUPS, "actor", env.num_actions, networks.actor, distribution_cfg=gaussian, **shared
    )
    critic_class: Any = partial(ContextCritic, actor) if isinstance(actor, ContextActor) else Critic
    critic = critic_class(obs, GROUPS, "critic", 1, networks.critic, **shared)

    slots = (name for slots in env.env.slots["action"].values() for name in slots.names)
    std = by_pattern({"": noise.std, **noise.std_by_joint}, slots)
    with torch.no_grad():
        actor.distribution.log_std_param.copy_(torch.tensor(list(std.values())).log())
        for parameter in actor.mlp[-1].parameters():
            parameter *= 0.1
    return actor, critic


def _actor_class(settings: PPO, env: RslRlVecEnv) -> Any:
    match settings.networks.variant:
        case "mlp":
            return MLPModel
        case "pooled":
            return partial(PooledActor, settings, env)
        case "tactile":
            return partial(TactileActor, settings, env)
    return partial(ContextActor, settings.networks, Layout(env.env))

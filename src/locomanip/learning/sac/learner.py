"""An iteration of SAC: some steps of the batch, each followed by updates."""

import math
from pathlib import Path
from typing import Any

import torch
from rsl_rl import algorithms
from rsl_rl.models import MLPModel, QMLPModel
from rsl_rl.storage import ReplayBuffer

from locomanip.adapters.rsl_rl import augment_with_mirror
from locomanip.learning.learner import Job
from locomanip.learning.networks.building import GROUPS
from locomanip.learning.networks.export import save_actor
from locomanip.learning.processes import require_one
from locomanip.learning.sac.settings import SAC
from locomanip.learning.worlds import SHOWN, Worlds

BINS = 101


class SacLearner:
    """The `Learner` of `SAC`."""

    shown = SHOWN

    def __init__(self, settings: SAC, job: Job) -> None:
        require_one(job.machine, "SAC")
        if job.init:
            raise ValueError("SAC cannot fine-tune a policy file, which has no critics.")
        self._settings = settings
        self.env = Worlds(job, settings.replay.worlds, settings.networks.action_scale)
        self.algorithm = _algorithm(settings, self.env)
        if job.state:
            own = self.algorithm
            own.load(job.state, None, strict=True)
            for group in (*own.actor_optimizer.param_groups, *own.critic_optimizer.param_groups):
                group["lr"] = settings.learning.learning_rate

    def iterate(self, done: int, budget: int) -> tuple[int, dict[str, float]]:
        obs, horizon = self.env.begin(), self._settings.replay.horizon
        for _ in range(horizon):
            with torch.no_grad():
                obs, rewards, dones, extras = self.env.step(self.algorithm.act(obs))
                self.algorithm.process_env_step(obs, rewards, dones, extras)
            losses, _ = self.algorithm.update()
        scalars = self.env.summary() | {f"loss/{name}": value for name, value in losses.items()}
        return horizon * self.env.num_envs, scalars

    def state_dict(self) -> dict[str, Any]:
        return self.algorithm.save()

    def export(self, path: Path, training: dict[str, Any]) -> None:
        save_actor(path, self.algorithm.actor, self.env, training)

    def close(self) -> None:
        self.env.close()


def _algorithm(settings: SAC, env: Worlds) -> Any:
    networks, replay, learning = settings.networks, settings.replay, settings.learning
    obs, actions, device = env.get_observations(), env.num_actions, str(env.device)
    shared = {"activation": networks.activation, "obs_normalization": True}
    noise = {"class_name": "SquashedGaussianDistribution", "init_std": networks.std}
    actor = MLPModel(
        obs, GROUPS, "actor", actions, networks.actor, distribution_cfg=noise, **shared
    )
    critics = [
        QMLPModel(obs, GROUPS, "critic", BINS, actions, hidden_dims=networks.critic, **shared)
        for _ in range(2)
    ]
    least = max(learning.return_steps, math.ceil(replay.warmup / env.num_envs))
    mirror = {"env": env, "data_augmentation_func": augment_with_mirror}
    return algorithms.SAC(
        actor,
        critics,
        ReplayBuffer(env.num_envs, replay.capacity, least, device=device),
        num_updates=learning.updates,
        batch_size=learning.batch,
        num_return_steps=learning.return_steps,
        gamma=learning.gamma,
        num_warmup_transitions=replay.warmup,
        actor_learning_rate=learning.learning_rate,
        critic_learning_rate=learning.learning_rate,
        target_entropy_std=learning.target_std,
        num_bins=BINS,
        device=device,
        symmetry_cfg=mirror | {"use_data_augmentation": True} if settings.mirror else None,
    )

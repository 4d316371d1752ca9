"""An iteration: take real steps, fit the model, and improve the actor in it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from locomanip.learning.learner import Job
from locomanip.learning.model_based.imagination import READ, tracking_errors
from locomanip.learning.model_based.replay import Steps
from locomanip.learning.model_based.settings import ModelBased
from locomanip.learning.model_based.updates import Updates
from locomanip.learning.networks.building import make_networks
from locomanip.learning.networks.export import export_policy, import_policy, networks_of
from locomanip.learning.ppo.settings import PPO
from locomanip.learning.processes import require_one
from locomanip.learning.worlds import Worlds

ERRORS = ("run/rms_vx", "run/rms_vy", "run/rms_yaw")


class ModelBasedLearner:
    """The `Learner` of `ModelBased`."""

    shown = ("run/failures", *ERRORS)

    def __init__(self, settings: ModelBased, job: Job) -> None:
        require_one(job.machine, "The model-based learner")
        self._settings, self._networks = settings, _networks(job)
        shape = PPO().but(**self._networks)
        job = replace(job, machine=job.machine._replace(device="cpu"))
        self.env = Worlds(job, settings.experience.worlds, shape.networks.action_scale)
        if lacking := [name for name in READ if name not in self.env.env.layout["critic"]]:
            raise ValueError(f"The model-based learner needs the critic's term {lacking[0]!r}.")
        actor, _ = make_networks(shape, self.env)
        if job.init:
            import_policy(job.init, actor, self.env, shape)
        self.updates = Updates(settings, self.env, actor)
        if job.state:
            self.updates.load(job.state)

    def iterate(self, done: int, budget: int) -> tuple[int, dict[str, float]]:
        model, imagining, updates = self._settings.model, self._settings.imagining, self.updates
        experienced = updates.replay.count
        steps, scalars = self.collect(self._settings.experience.horizon)
        scalars |= updates.remember(steps)
        share = 1 + (self._settings.anneal - 1) * done / budget
        if experienced >= self._settings.experience.warmup:
            for _ in range(model.model_updates):
                scalars |= updates.fit_model(share * model.model_rate)
            rise = min(experienced / imagining.actor_start - 1, 1.0)
            for _ in range(imagining.actor_updates if rise > 0 else 0):
                scalars |= updates.improve_actor(rise * share * imagining.actor_rate)
        return steps.reward.numel(), scalars

    @torch.no_grad()
    def collect(self, horizon: int) -> tuple[Steps, dict[str, float]]:
        """Real steps, with their tracking errors and each term's mean per second."""
        env, rows = self.env, []
        noise = torch.linspace(*self._settings.experience.exploration, env.num_envs)[:, None]
        obs, dt, limit = env.begin(), env.env.loop.state.period, 1 / env.action_scale
        for _ in range(horizon):
            state, seen = obs["critic"], obs["actor"].clone()
            seen[::2] = state[::2, : seen.shape[1]]  # Half of the worlds sense without noise.
            action = self.updates.actor({"actor": seen})
            action = (action + noise * torch.randn_like(action)).clip(-limit, limit)
            obs, reward, _, extras = env.step(action)
            change = extras["final_obs"]["critic"] - state
            rows.append((state, action, change, reward[:, None] / dt))
        steps = Steps(*map(torch.stack, zip(*rows, strict=True)))
        errors = tracking_errors(self.updates.imagination.terms(steps.state))
        roots = errors.square().mean((0, 1)).sqrt().tolist()
        return steps, env.summary() | dict(zip(ERRORS, roots, strict=True))

    def state_dict(self) -> dict[str, Any]:
        return self.updates.save() | {"networks": self._networks}

    def export(self, path: Path, training: dict[str, Any]) -> None:
        export_policy(path, self.updates.mean_actor, self.env, training | {"curriculum": 1.0})

    def close(self) -> None:
        self.env.close()


def _networks(job: Job) -> dict[str, Any]:
    if job.state:
        return job.state["networks"]
    if not job.init:
        raise ValueError("The model-based learner only improves a policy. Give it an `init`.")
    networks = networks_of(job.init)
    if (networks["symmetry"], networks["variant"]) != ("tied", "mlp"):
        raise ValueError(f"{job.init.path} must be an MLP with tied weights, as `quick` gives.")
    return networks

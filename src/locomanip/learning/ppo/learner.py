"""An iteration of PPO: collect, then update."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from locomanip.learning.learner import Job
from locomanip.learning.networks.export import export_policy, import_policy
from locomanip.learning.ppo import curriculum
from locomanip.learning.ppo.algorithm import make_algorithm
from locomanip.learning.ppo.settings import PPO
from locomanip.learning.processes import mean_of_all
from locomanip.learning.worlds import SHOWN, Worlds


@dataclass
class Course:
    """What passes from stage to stage beside the networks."""

    rate: float
    """The learning rate that was last set. Only another one restarts the adaptive rate."""
    level: float = 0.0
    iteration: int = 0
    warm_until: int = 0
    """The first iteration in which the actor learns."""


class PpoLearner:
    """The `Learner` of `PPO`."""

    shown = (*SHOWN, "run/std")

    def __init__(self, settings: PPO, job: Job) -> None:
        self._settings, self._machine = settings, job.machine
        self.env = Worlds(job, settings.rollouts.worlds, settings.networks.action_scale)
        self._rewards = self.env.env.loop.task.rewards
        if settings.curriculum.curriculum_term not in (None, *self._rewards):
            raise ValueError(f"curriculum_term must be one of {', '.join(self._rewards)}.")
        self.algorithm = make_algorithm(settings, self.env, job.machine)
        self.course = Course(rate := settings.updates.learning_rate)
        if job.state:
            self.algorithm.load(job.state, None, strict=True)
            self.course = Course(**job.state["course"])
        elif job.init:
            import_policy(job.init, self.algorithm.actor, self.env, settings)
            self.course.level = job.init.metadata["training"]["curriculum"]
            self.course.warm_until = settings.fine_tuning.critic_warmup
        self.algorithm.set_learning_rate(rate, restart=rate != self.course.rate)
        self.course.rate = rate

    def iterate(self, done: int, budget: int) -> tuple[int, dict[str, float]]:
        settings, course, horizon = self._settings, self.course, self._settings.rollouts.horizon
        course.level = curriculum.start_level(settings.curriculum, course.level, done, budget)
        self.env.env.set_curriculum(course.level)
        # The curriculum goes by these, and must be at one level in all processes.
        scalars = mean_of_all(self.collect(), self._machine)
        scalars |= self._update(1 + (settings.updates.anneal - 1) * done / budget)
        if term := settings.curriculum.curriculum_term:
            steps = range(course.iteration * horizon, (course.iteration + 1) * horizon)
            earned, weight = scalars[f"reward/{term}"], self._rewards[term].weight
            course.level = curriculum.earned_level(course.level, steps, earned, weight)
        course.iteration += 1
        samples = self._machine.processes * self.env.num_envs * horizon
        return samples, scalars | {"run/curriculum": course.level}

    @torch.no_grad()
    def collect(self) -> dict[str, float]:
        """Fill the rollout storage."""
        obs = self.env.begin()
        for _ in range(self._settings.rollouts.horizon):
            obs, rewards, dones, extras = self.env.step(self.algorithm.act(obs))
            self.algorithm.process_env_step(obs, rewards, dones, extras)
        self.algorithm.compute_returns(obs)
        return self.env.summary()

    def _update(self, share: float) -> dict[str, float]:
        algorithm, updates = self.algorithm, self._settings.updates
        algorithm.desired_kl, algorithm.entropy_coef = updates.kl * share, updates.entropy * share
        learns = self.course.iteration >= self.course.warm_until
        algorithm.actor.requires_grad_(learns).train(learns)
        algorithm.schedule = "adaptive" if learns else "fixed"
        losses, stats = algorithm.update()
        return {f"loss/{name}": value for name, value in losses.items()} | {
            "run/learning_rate": stats["Optimizer/learning_rate"],
            "run/std": stats["Model/mean_policy_std"],
        }

    def state_dict(self) -> dict[str, Any]:
        return self.algorithm.save() | {"course": asdict(self.course)}

    def export(self, path: Path, training: dict[str, Any]) -> None:
        training = training | {"curriculum": self.course.level}
        export_policy(path, self.algorithm.actor, self.env, training)

    def close(self) -> None:
        self.env.close()

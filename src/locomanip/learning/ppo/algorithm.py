"""rsl_rl's PPO, set up from our settings."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import product
from typing import Any

import torch
from rsl_rl import algorithms
from rsl_rl.extensions import Symmetry
from rsl_rl.models import MLPModel
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from locomanip.adapters.rsl_rl import RslRlVecEnv, augment_with_mirror
from locomanip.commands import VELOCITY, PoseCommand, VelocityCommand
from locomanip.core import SUCCESS, Task
from locomanip.learning.learner import Machine
from locomanip.learning.networks.building import make_networks
from locomanip.learning.networks.context import ContextActor
from locomanip.learning.networks.estimating import EstimatorTraining
from locomanip.learning.networks.internal_model import InternalModel
from locomanip.learning.networks.pooled import Regression
from locomanip.learning.networks.tactile import TactileActor
from locomanip.learning.networks.tying import TiedWeights
from locomanip.learning.ppo.restraint import Restraint
from locomanip.learning.ppo.settings import PPO, Mirroring, Rollouts
from locomanip.learning.soap import Soap
from locomanip.observations import CurrentCommand

COMMAND_JUMP = 0.1
"""A command that moves by more than this in one step was redrawn, not steered."""


class ReferencePPO(algorithms.PPO):
    """Values a time-out by the episode's final observation, and can keep its weights tied."""

    ties: Sequence[TiedWeights] = ()
    command: slice | None = None
    """Where the critic sees the command, if a new command is to count as a time-out."""
    interruptions: Sequence[str] = ()
    """Terminations that count as time-outs, such as the end of a clip."""
    internal_model: EstimatorTraining | None = None
    """Trains the actor's estimator, if it has one."""
    restraint: Restraint | None = None

    def tie(self, ties: Sequence[TiedWeights]) -> None:
        """Keep these networks symmetric through every update."""
        self.ties = ties
        optimizers = [self.optimizer]
        if self.internal_model:
            optimizers.append(self.internal_model.optimizer)
        for optimizer, tie in product(optimizers, ties):
            optimizer.register_step_pre_hook(lambda *_, tie=tie: tie.tie_gradients())
            optimizer.register_step_post_hook(lambda *_, tie=tie: tie.tie_weights())

    def set_learning_rate(self, rate: float, *, restart: bool) -> None:
        """Loading brings the checkpoint's rates. The adaptive one stays, unless `restart`."""
        if restart:
            self.learning_rate = rate
        for group in self.optimizer.param_groups:
            group["lr"] = self.learning_rate
            if "fixed_lr" in group:
                group["fixed_lr"] = rate
        for group in self.internal_model.optimizer.param_groups if self.internal_model else ():
            group["lr"] = rate

    def update(self) -> tuple[dict[str, float], dict[str, float]]:
        with self.restraint.on(self.actor) if self.restraint else nullcontext():
            losses, stats = super().update()
        for tie in self.ties:
            tie.tie_normalizer()
        if self.internal_model and self.actor.training:
            self.optimizer.zero_grad()
            losses |= self.internal_model.update(self.storage)
        return losses, stats

    def save(self) -> dict[str, Any]:
        saved = super().save()
        if model := self.internal_model:
            saved["internal_model"] = [model.state_dict(), model.optimizer.state_dict()]
        return saved

    def load(self, saved: dict[str, Any], *args: Any, **kwargs: Any) -> bool:
        if model := self.internal_model:
            for part, state in zip((model, model.optimizer), saved["internal_model"], strict=True):
                part.load_state_dict(state)
        return super().load(saved, *args, **kwargs)

    def process_env_step(
        self, obs: TensorDict, rewards: torch.Tensor, dones: torch.Tensor, extras: dict[str, Any]
    ) -> dict[str, torch.Tensor]:
        final, cut = extras["final_obs"]["critic"], extras["time_outs"]
        for name in self.interruptions:
            cut = cut | extras["log"][f"termination/{name}"]
        if self.command is not None:
            old = self.transition.observations["critic"][:, self.command]
            redrawn = (final[:, self.command] - old).abs().amax(-1) > COMMAND_JUMP
            final, cut = final.clone(), cut | (redrawn & ~dones)
            final[:, self.command] = old
        future = self.gamma * self.critic({"critic": final})[:, 0] * cut
        return super().process_env_step(obs, rewards + future, dones | cut, {})


class OnePassSymmetry(Symmetry):
    """The same mirror loss, from the means that PPO has just computed for the augmented batch."""

    _values: torch.Tensor | None = None

    def include(self, critic: MLPModel) -> None:
        """Also ask the critic to value a sample and its mirror image alike."""
        critic.register_forward_hook(lambda _, __, values: setattr(self, "_values", values))

    def compute_loss(self, actor: MLPModel, batch: Any, original_batch_size: int) -> torch.Tensor:
        own, of_mirror = actor.output_mean.split(original_batch_size)
        loss = torch.nn.functional.mse_loss(of_mirror, self.env.mirrored("action", own.detach()))
        if self._values is not None:
            own, of_mirror = self._values.split(original_batch_size)
            loss = loss + torch.nn.functional.mse_loss(of_mirror, own.detach())
        return loss


def observed_command(task: Task) -> str | None:
    """The name of the critic's term that shows the velocity command."""
    for name, (term, *_) in task.critic_observations.items():
        if isinstance(term, CurrentCommand) and (
            term.name == VELOCITY or isinstance(task.commands[term.name], VelocityCommand)
        ):
            return name
    return None


def make_algorithm(settings: PPO, env: RslRlVecEnv, machine: Machine) -> ReferencePPO:
    """New networks and their optimiser."""
    rollouts, updates, device = settings.rollouts, settings.updates, str(env.device)
    obs, (actor, critic) = env.get_observations(), make_networks(settings, env)
    ranks = {"global_rank": machine.rank, "world_size": machine.processes}
    algorithm = ReferencePPO(
        actor,
        critic,
        RolloutStorage("rl", env.num_envs, rollouts.horizon, obs, [env.num_actions], device),
        num_learning_epochs=updates.epochs,
        num_mini_batches=updates.minibatches,
        clip_param=updates.clip,
        use_clipped_value_loss=updates.clip_value,
        gamma=rollouts.gamma,
        lam=rollouts.lam,
        entropy_coef=updates.entropy,
        learning_rate=updates.learning_rate,
        desired_kl=updates.kl,
        device=device,
        multi_gpu_cfg=ranks if machine.processes > 1 else None,
    )
    if isinstance(actor, ContextActor):
        algorithm.internal_model = InternalModel(settings, actor).to(device)
    elif settings.networks.variant == "pooled":
        algorithm.internal_model = Regression(settings, actor, critic).to(device)
    if updates.optimizer == "soap":
        # The KL rule says nothing about the critic, so its rate stays where it started.
        groups = [
            {"params": actor.parameters()},
            {"params": critic.parameters(), "fixed_lr": updates.learning_rate},
        ]
        algorithm.optimizer = Soap(groups, updates.learning_rate)
    if updates.smoothness or updates.centring:
        algorithm.restraint = Restraint(updates, env)
    _choose_cuts(algorithm, rollouts, env)
    _add_symmetry(algorithm, settings.mirroring, env)
    return algorithm


def _choose_cuts(algorithm: ReferencePPO, rollouts: Rollouts, env: RslRlVecEnv) -> None:
    """What counts as a time-out, beside a real one."""
    task = env.env.loop.task
    if isinstance(algorithm.actor, TactileActor):
        algorithm.interruptions = [
            name for name in task.terminations if name not in (SUCCESS, *env.env.failures)
        ]
    if rollouts.cut_at_commands:
        if seen := observed_command(task):
            algorithm.command = env.env.layout["critic"][seen]
        elif any(isinstance(own, VelocityCommand | PoseCommand) for own in task.commands.values()):
            raise ValueError(
                f"The critic of {env.env.spec.id} observes no velocity command, "
                "so cut_at_commands must be False."
            )


def _add_symmetry(algorithm: ReferencePPO, mirroring: Mirroring, env: RslRlVecEnv) -> None:
    if mirroring.symmetry == "mirrored":
        algorithm.symmetry = OnePassSymmetry(
            env,
            augment_with_mirror,
            use_data_augmentation=True,
            use_mirror_loss=True,
            mirror_loss_coeff=mirroring.mirror_loss,
        )
        if mirroring.mirror_critic:
            algorithm.symmetry.include(algorithm.critic)
    elif mirroring.symmetry == "tied":
        mirrors, one = env.mirrors, torch.ones(1, device=env.device)
        unchanged = torch.zeros_like(one, dtype=torch.int64), one
        algorithm.tie([
            TiedWeights(algorithm.actor, mirrors["actor"], mirrors["action"]),
            TiedWeights(algorithm.critic, mirrors["critic"], unchanged),
        ])  # fmt: skip

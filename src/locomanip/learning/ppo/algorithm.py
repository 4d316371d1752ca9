"""rsl_rl's PPO, set up from a `Config`."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

import torch
from rsl_rl.algorithms import PPO
from rsl_rl.extensions import Symmetry
from rsl_rl.models import MLPModel
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from locomanip.adapters.rsl_rl import RslRlVecEnv, augment_with_mirror
from locomanip.commands import VELOCITY, PoseCommand, VelocityCommand
from locomanip.core import SUCCESS, Task
from locomanip.core.names import by_pattern
from locomanip.core.task import is_failure
from locomanip.learning.networks.context import ContextActor, ContextCritic, Layout
from locomanip.learning.networks.estimating import EstimatorTraining
from locomanip.learning.networks.internal_model import InternalModel
from locomanip.learning.networks.pooled import PooledActor, Regression
from locomanip.learning.networks.tactile import TactileActor
from locomanip.learning.ppo.settings import Config
from locomanip.learning.soap import Soap
from locomanip.learning.tying import TiedWeights
from locomanip.observations import CurrentCommand

GROUPS = {"actor": ["actor"], "critic": ["critic"]}
"""The actor never sees the critic's privileged observations."""
COMMAND_JUMP = 0.1
"""A command that moves by more than this in one step was redrawn, not steered."""


class Critic(MLPModel):
    """Clips its normalised inputs: a rare contact can lie hundreds of deviations out."""

    def get_latent(self, *args: Any) -> torch.Tensor:
        return super().get_latent(*args).clip(-5.0, 5.0)


class ReferencePPO(PPO):
    """Values a time-out by the episode's final observation, and can keep its weights tied."""

    ties: Sequence[TiedWeights] = ()
    command: slice | None = None
    """Where the critic sees the command, if a new command is to count as a time-out."""
    interruptions: Sequence[str] = ()
    """Terminations that count as time-outs, such as the end of a clip."""
    internal_model: EstimatorTraining | None = None
    """Trains the actor's estimator, if it has one."""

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


def make_networks(config: Config, env: RslRlVecEnv) -> tuple[MLPModel, MLPModel]:
    """A new actor and critic."""
    obs, actor_class = env.get_observations(), MLPModel
    shared = {"activation": config.activation, "obs_normalization": True}
    noise = {"class_name": "GaussianDistribution", "std_type": "log"}
    if config.variant in ("pooled", "tactile"):
        actor_class = partial(
            PooledActor if config.variant == "pooled" else TactileActor, config, env
        )
    elif config.variant != "mlp":
        actor_class = partial(ContextActor, config, Layout(env.env))
    actor = actor_class(
        obs, GROUPS, "actor", env.num_actions, config.actor, distribution_cfg=noise, **shared
    )
    critic_class: Any = partial(ContextCritic, actor) if isinstance(actor, ContextActor) else Critic
    critic = critic_class(obs, GROUPS, "critic", 1, config.critic, **shared)

    slots = (name for slots in env.env.slots["action"].values() for name in slots.names)
    std = by_pattern({"": config.std, **dict(config.std_by_joint)}, slots)
    with torch.no_grad():
        actor.distribution.log_std_param.copy_(torch.tensor(list(std.values())).log())
        for parameter in actor.mlp[-1].parameters():
            parameter *= 0.1  # Start near the default pose.
    return actor, critic


def observed_command(task: Task) -> str | None:
    """The name of the critic's term that shows the velocity command."""
    for name, (term, *_) in task.critic_observations.items():
        if isinstance(term, CurrentCommand) and (
            term.name == VELOCITY or isinstance(task.commands[term.name], VelocityCommand)
        ):
            return name
    return None


def _draws_commands(task: Task) -> bool:
    return any(isinstance(own, VelocityCommand | PoseCommand) for own in task.commands.values())


def make_algorithm(config: Config, env: RslRlVecEnv, ranks: dict[str, int] | None) -> PPO:
    """New networks and their optimiser. `ranks` is rsl_rl's `multi_gpu_cfg`."""
    obs, device = env.get_observations(), str(env.device)
    actor, critic = make_networks(config, env)
    algorithm = ReferencePPO(
        actor,
        critic,
        RolloutStorage("rl", env.num_envs, config.horizon, obs, [env.num_actions], device),
        num_learning_epochs=config.epochs,
        num_mini_batches=config.minibatches,
        clip_param=config.clip,
        use_clipped_value_loss=config.clip_value,
        gamma=config.gamma,
        lam=config.lam,
        entropy_coef=config.entropy,
        learning_rate=config.learning_rate,
        desired_kl=config.kl,
        device=device,
        multi_gpu_cfg=ranks,
    )
    if isinstance(actor, ContextActor):
        algorithm.internal_model = InternalModel(config, actor).to(device)
    elif config.variant == "pooled":
        algorithm.internal_model = Regression(config, actor, critic).to(device)
    task = env.env.loop.task
    if isinstance(actor, TactileActor):
        algorithm.interruptions = [
            name for name, term in task.terminations.items()
            if name != SUCCESS and not is_failure(name, term)
        ]  # fmt: skip
    if config.cut_at_commands and (seen := observed_command(task)):
        algorithm.command = env.env.layout["critic"][seen]
    elif config.cut_at_commands and _draws_commands(task):
        raise ValueError(
            f"The critic of {config.env_id} observes no velocity command. "
            "Pass --no-cut-at-commands."
        )
    if config.symmetry and not config.tied:
        algorithm.symmetry = OnePassSymmetry(
            env,
            augment_with_mirror,
            use_data_augmentation=True,
            use_mirror_loss=True,
            mirror_loss_coeff=config.mirror_loss,
        )
        if config.mirror_critic:
            algorithm.symmetry.include(critic)
    if config.optimizer == "soap":
        # The KL rule says nothing about the critic, so its rate stays where it started.
        groups = [
            {"params": actor.parameters()},
            {"params": critic.parameters(), "fixed_lr": config.learning_rate},
        ]
        algorithm.optimizer = Soap(groups, config.learning_rate)
    if config.tied_weights:
        mirrors = env.mirrors
        unchanged = torch.zeros(1, dtype=torch.int64, device=device), torch.ones(1, device=device)
        algorithm.tie([
            TiedWeights(actor, mirrors["actor"], mirrors["action"]),
            TiedWeights(critic, mirrors["critic"], unchanged),
        ])  # fmt: skip
    return algorithm

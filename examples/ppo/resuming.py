"""The options that the rest of a run does not depend on, so that changing them is refused."""

from typing import Any

from examples.ppo.checkpoint import Progress
from examples.ppo.env import slip_costs
from locomanip import task_of
from locomanip.commands import ForceCommand, GripperWaypoints, PoseCommand, VelocityCommand
from locomanip.events import Every, Scatter, Shove
from locomanip.learning.ppo.algorithm import observed_command
from locomanip.learning.ppo.settings import Config


def refuse_unusable_changes(config: Config, progress: Progress) -> None:
    """Those in `Config.FIXED` are refused whatever the other options are."""
    was, task = progress.previous(config), task_of(config.env_id)
    if config.tied and config.symmetry != was["symmetry"]:
        raise ValueError(
            f"{config.folder} holds a run with symmetry={was['symmetry']}. With --tied, that "
            "decides what its networks are. Choose another --out."
        )
    terms = [*task.commands.values(), *map(_inner, task.randomization.values())]

    def has(*kinds: type) -> bool:
        return any(isinstance(term, kinds) for term in terms)

    rising = config.curriculum and progress.curriculum < 1
    mirroring = config.symmetry and not config.tied
    estimating = config.variant not in ("mlp", "tactile")
    warmup = max(config.critic_warmup, was["critic_warmup"])
    matters = {
        "critic_warmup": config.init and progress.iteration < warmup,
        "frozen": config.variant == "tactile",
        "foot_slip": set(slip_costs(task)) - set(dict(config.rewards)),
        "curriculum": rising or not config.curriculum,
        "curriculum_share": rising and not config.curriculum_term,
        "curriculum_term": rising,
        "command_seconds": has(VelocityCommand, PoseCommand),
        "standing": has(VelocityCommand),
        "low_drills": has(GripperWaypoints),
        "force_chance": has(ForceCommand),
        "start_spread": has(Scatter),
        "shove_scale": has(Shove),
        "estimator_epochs": estimating,
        "estimator_minibatches": estimating,
        "cut_at_commands": observed_command(task) or not config.cut_at_commands,
        "mirror_loss": mirroring,
        "mirror_critic": mirroring,
    }
    progress.refuse_idle(config, (name for name, does in matters.items() if not does))


def _inner(event: Any) -> Any:
    return _inner(event.event) if isinstance(event, Every) else event

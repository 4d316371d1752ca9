"""The task as a run trains on it. Evaluation always uses the task itself."""

from dataclasses import replace
from typing import Any

from examples.ppo.config import Config
from locomanip import task_of
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.commands import VelocityCommand
from locomanip.events import Scatter
from locomanip.rewards import failure


def make_env(config: Config, device: str) -> RslRlVecEnv:
    """Worlds with this run's rewards, commands and starts."""
    task = task_of(config.env_id)
    rewards: dict[str, Any] = dict(config.rewards)
    if "foot_slip" in task.rewards and not config.foot_slip:
        rewards.setdefault("foot_slip", None)
    if config.failure_cost:
        rewards["failure"] = failure, -config.failure_cost
    commands = {
        name: replace(command, seconds=config.command_seconds)
        for name, command in task.commands.items()
        if config.command_seconds and isinstance(command, VelocityCommand)
    }
    events = {
        name: replace(event, distance=event.distance * config.start_spread)
        for name, event in task.randomization.items()
        if isinstance(event, Scatter)
    }
    return RslRlVecEnv(
        config.env_id,
        config.worlds,
        action_scale=config.action_scale,
        device=device,
        num_threads=config.threads,
        task=replace(task, commands={**task.commands, **commands}),
        rewards=rewards,
        events=events,
    )

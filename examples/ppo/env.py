"""The task as a run trains on it. Evaluation always uses the task itself."""

from dataclasses import replace
from typing import Any

import torch

from locomanip import task_of
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.commands import (
    GRIPPER,
    TOUCH,
    ForceCommand,
    GripperWaypoints,
    PoseCommand,
    VelocityCommand,
)
from locomanip.core import Command
from locomanip.core.random import first_seed
from locomanip.core.registry import spec_of
from locomanip.core.task import Event, Observation, Task
from locomanip.events import Every, Scatter, Shove
from locomanip.learning.ppo.settings import Config
from locomanip.rewards import FootSlip, failure
from locomanip.tasks.g1 import shaping as walking
from locomanip.tasks.go2 import shaping as whole_body
from locomanip.tasks.h1_2 import shaping as standing

SHAPING = whole_body.REWARDS | walking.REWARDS
"""Rewards that `--rewards` adds to a task that lacks them."""


def make_env(config: Config, device: str) -> RslRlVecEnv:
    """Worlds with this run's rewards, commands and starts."""
    task = task_of(config.env_id)
    rewards: dict[str, Any] = dict(config.rewards)
    new = [name for name in rewards if name in SHAPING and name not in task.rewards]
    rewards |= {name: (SHAPING[name], rewards[name]) for name in new}
    if config.foot_slip and not slip_costs(task):
        raise ValueError(f"{config.env_id} has no FootSlip reward for --foot-slip to keep.")
    if not config.foot_slip:
        rewards = dict.fromkeys(slip_costs(task)) | rewards
    added = {
        "failure": (failure, -config.failure_cost),
        "hand_drift": (standing.HANDS_IN_PLACE, config.hand_drift),
        "foot_drift": (standing.FOOT_TRAVEL, -config.foot_drift),
        "imbalance": (standing.imbalance, -config.imbalance),
        "marching": (standing.marching, config.march),
        "missed_step": (standing.missed_step, -config.missed_step),
    }
    for name, (term, weight) in added.items():
        if weight and name in task.rewards and task.rewards[name].term != term:
            raise ValueError(
                f"An option adds a reward {name!r}, and the task has another so named."
            )
        if weight and name in rewards:
            raise ValueError(f"Both --rewards and an option of its own set the weight of {name!r}.")
    rewards |= {name: reward for name, reward in added.items() if reward[1]}
    paying = [name for name in task.rewards if rewards.get(name, True)]
    if config.curriculum_term not in (None, *paying):
        raise ValueError(f"--curriculum-term must be one of {', '.join(paying)}.")
    commands = {name: _paced(command, config) for name, command in task.commands.items()}
    return RslRlVecEnv(
        config.env_id,
        config.worlds,
        action_scale=config.action_scale,
        device=device,
        num_threads=config.threads,
        max_episode_steps=config.episode_steps or spec_of(config.env_id).max_episode_steps,
        task=replace(task, commands=commands),
        rewards=rewards,
        critic_observations=_critic_extras(task) if config.critic_extras else None,
        terminations={"toppling": standing.Toppling(config.give_up)} if config.give_up else None,
        events={name: _scaled(event, config) for name, event in task.randomization.items()},
    )


def slip_costs(task: Task) -> list[str]:
    """The names of the rewards that `--foot-slip` keeps."""
    return [name for name, reward in task.rewards.items() if isinstance(reward.term, FootSlip)]


def start_worlds(env: RslRlVecEnv, seed: int, rank: int, iteration: int) -> None:
    """Each process, and each resumption, meets worlds of its own, with staggered time-outs."""
    first = first_seed("train", [seed, rank, iteration])
    torch.manual_seed(first)
    env.reset(first)
    env.episode_length_buf = torch.randint_like(env.episode_length_buf, env.max_episode_length)


def _critic_extras(task: Task) -> dict[str, Observation]:
    if GRIPPER in task.commands:
        return whole_body.STAGE_2_EXTRAS if TOUCH in task.commands else whole_body.CRITIC_EXTRAS
    if "hand_force" not in task.critic_observations:
        raise ValueError("--critic-extras is for the H1-2's and the Go2's tasks.")
    return standing.critic_extras(task)


def _paced(command: Command, config: Config) -> Command:
    if isinstance(command, VelocityCommand) and config.standing is not None:
        command = replace(command, standing=config.standing)
    match command:
        case VelocityCommand() | PoseCommand() if config.command_seconds:
            return replace(command, seconds=config.command_seconds)
        case GripperWaypoints() if config.low_drills:
            return whole_body.LowDrills(command, config.low_drills)
        case ForceCommand() if config.force_chance is not None:
            return replace(command, chance=config.force_chance)
    return command


def _scaled(event: Event, config: Config) -> Event:
    match event:
        case Scatter():
            return replace(event, distance=event.distance * config.start_spread)
        case Shove():
            return replace(event, speed=event.speed * config.shove_scale)
        case Every():
            return replace(event, event=_scaled(event.event, config))
    return event

"""The training loop: collect, update, log, save."""

import os
import time
from contextlib import ExitStack
from functools import partial

import gymnasium as gym
import torch
from rsl_rl.algorithms import PPO

from examples.ppo import checkpoint
from examples.ppo.checkpoint import Progress
from examples.ppo.env import make_env, start_worlds
from examples.ppo.inheriting import inherit_rewards
from examples.ppo.loop import run_to_the_end
from examples.ppo.resuming import refuse_unusable_changes
from locomanip import load_policy
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.core.files import sole_writer
from locomanip.learning.export import export_policy, import_policy
from locomanip.learning.log import per_second
from locomanip.learning.ppo import curriculum
from locomanip.learning.ppo.algorithm import make_algorithm
from locomanip.learning.ppo.settings import Config

PRINTED = ("run/reward", "run/std", "run/curriculum")


def train(config: Config) -> Progress:
    """Train until `config.steps`, from the run's checkpoint if it has one."""
    rank, processes, device = _join_processes(config.device)
    with ExitStack() as stack:
        if processes > 1:
            stack.callback(torch.distributed.destroy_process_group)
        if rank == 0:
            stack.enter_context(sole_writer(config.folder))
        config = inherit_rewards(config, quietly=rank > 0)
        env = _make_env(config, device)
        stack.callback(env.close)
        return _train_in(env, config, rank, processes)


def _make_env(config: Config, device: str) -> RslRlVecEnv:
    """A policy of another task is named as such, rather than by a reward that this one lacks."""
    try:
        return make_env(config, device)
    except ValueError:
        if config.init and config.variant != "tactile":
            load_policy(config.init).check(gym.make(config.env_id))
        raise


def _train_in(env: RslRlVecEnv, config: Config, rank: int, processes: int) -> Progress:
    if config.threads:
        torch.set_num_threads(config.threads)
    torch.manual_seed(config.seed)
    ranks = {"global_rank": rank, "world_size": processes} if processes > 1 else None
    algorithm = make_algorithm(config, env, ranks)
    progress = checkpoint.resume(algorithm, config)
    refuse_unusable_changes(config, progress)
    new_rate = config.learning_rate != progress.previous(config)["learning_rate"]
    algorithm.set_learning_rate(config.learning_rate, restart=new_rate)
    if config.init and not progress.iteration:
        parent = import_policy(config.init, algorithm.actor, env, config)
        progress.parent, progress.curriculum = parent, parent["curriculum"]

    _follow_curriculum(config, progress, env)
    start_worlds(env, config.seed, rank, progress.iteration)

    iterate = partial(_iterate, config, progress, algorithm, env, processes)
    if rank == 0:
        save = partial(_save, config, progress, algorithm, env)
        run_to_the_end(config, progress, iterate, save, PRINTED)
    else:
        while progress.steps < config.steps:
            iterate()
    return progress


def _join_processes(device: str) -> tuple[int, int, str]:
    """This process's rank, the number of processes, and its device. torchrun sets the variables."""
    processes = int(os.environ.get("WORLD_SIZE", "1"))
    if processes == 1:
        return 0, 1, device
    if device == "cuda":
        device = f"cuda:{os.environ['LOCAL_RANK']}"
        torch.cuda.set_device(device)
    torch.distributed.init_process_group("nccl" if device.startswith("cuda") else "gloo")
    return torch.distributed.get_rank(), processes, device


def _iterate(
    config: Config, progress: Progress, algorithm: PPO, env: RslRlVecEnv, processes: int
) -> dict[str, float]:
    """Collect one batch and learn from it. Returns what is worth plotting."""
    start = time.perf_counter()
    _follow_curriculum(config, progress, env)
    remaining = 1 + (config.anneal - 1) * progress.steps / config.steps
    algorithm.desired_kl, algorithm.entropy_coef = config.kl * remaining, config.entropy * remaining
    scalars = _collect(algorithm, env, config.horizon)
    if processes > 1:  # The curriculum goes by these, and must be at one level everywhere.
        scalars = _mean_over_processes(scalars, env.device)
    warming_up = bool(config.init) and progress.iteration < config.critic_warmup
    scalars |= _update(algorithm, critic_only=warming_up)

    steps, seconds = processes * env.num_envs * config.horizon, time.perf_counter() - start
    progress.iteration += 1
    progress.steps += steps
    progress.seconds += seconds
    progress.curriculum = curriculum.earned_level(config, progress, env.env.loop.task, scalars)
    return scalars | {
        "run/steps_per_second": steps / seconds,
        "run/curriculum": progress.curriculum,
    }


def _mean_over_processes(scalars: dict[str, float], device: torch.device) -> dict[str, float]:
    sums = torch.tensor(list(scalars.values()), device=device)
    torch.distributed.all_reduce(sums)
    return dict(zip(scalars, (sums / torch.distributed.get_world_size()).tolist(), strict=True))


def _save(config: Config, progress: Progress, algorithm: PPO, env: RslRlVecEnv) -> None:
    checkpoint.save(config.folder, algorithm, progress)
    export_policy(config.policy_path, algorithm.actor, env, progress)


def _follow_curriculum(config: Config, progress: Progress, env: RslRlVecEnv) -> None:
    progress.curriculum = curriculum.start_level(config, progress)
    env.env.set_curriculum(progress.curriculum)


@torch.no_grad()
def _collect(algorithm: PPO, env: RslRlVecEnv, horizon: int) -> dict[str, float]:
    """Fill the rollout storage. Returns each reward and termination term's mean per second."""
    logs = []
    obs = env.get_observations()
    for _ in range(horizon):
        obs, rewards, dones, extras = env.step(algorithm.act(obs))
        algorithm.process_env_step(obs, rewards, dones, extras)
        logs.append(extras["log"] | {"run/reward": rewards})
    algorithm.compute_returns(obs)
    return per_second(logs, env)


def _update(algorithm: PPO, *, critic_only: bool) -> dict[str, float]:
    algorithm.actor.requires_grad_(not critic_only).train(not critic_only)
    algorithm.schedule = "fixed" if critic_only else "adaptive"
    losses, stats = algorithm.update()
    return {f"loss/{name}": value for name, value in losses.items()} | {
        "run/learning_rate": stats["Optimizer/learning_rate"],
        "run/std": stats["Model/mean_policy_std"],
    }

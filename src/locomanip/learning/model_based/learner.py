"""The training loop: take real steps, fit the model, improve the actor in it."""

import time
from contextlib import closing
from functools import partial

import torch
from rsl_rl.models import MLPModel

from examples.model_based.env import make_env
from examples.ppo import checkpoint
from examples.ppo.checkpoint import Progress
from examples.ppo.env import start_worlds
from examples.ppo.inheriting import inherit_rewards
from examples.ppo.loop import run_to_the_end
from locomanip import load_policy
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.core.files import sole_writer
from locomanip.learning.export import export_policy, import_policy, network_settings
from locomanip.learning.log import per_second
from locomanip.learning.model_based.imagination import tracking_errors
from locomanip.learning.model_based.replay import Steps
from locomanip.learning.model_based.settings import Config
from locomanip.learning.model_based.updates import Learner
from locomanip.learning.ppo.algorithm import make_networks
from locomanip.learning.ppo.settings import Config as PpoConfig

ERRORS = ("run/rms_vx", "run/rms_vy", "run/rms_yaw")


def train(config: Config) -> Progress:
    """Train until `config.steps`, from the run's checkpoint if it has one."""
    if config.threads:
        torch.set_num_threads(config.threads)
    torch.manual_seed(config.seed)
    with sole_writer(config.folder):
        config = inherit_rewards(config)
        env, actor, parent = _start(config)
        with closing(env):
            learner = Learner(config, env, actor)
            progress = checkpoint.resume(learner, config)
            progress.refuse_idle(config, _passed(config, progress))
            progress.parent, progress.curriculum = progress.parent or parent, 1.0

            start_worlds(env, config.seed, 0, progress.iteration)
            run = config, progress, learner, env
            run_to_the_end(config, progress, partial(_iterate, *run), partial(_save, *run), ERRORS)
    return progress


def _passed(config: Config, progress: Progress) -> list[str]:
    """The options of the run's beginning, if that is over under their old and new values."""
    was, spans = progress.previous(config), {"warmup": 1, "actor_start": 2}
    return [
        name
        for name, span in spans.items()
        if span * max(was[name], getattr(config, name)) <= progress.steps
    ]


def _start(config: Config) -> tuple[RslRlVecEnv, MLPModel, dict]:
    """The worlds, the actor of `config.init`, and how that was trained."""
    settings = network_settings(load_policy(config.init))
    if not (settings["symmetry"] and settings["tied"]):
        raise ValueError(f"{config.init} must have tied weights, as the PPO recipe `cpu` gives.")
    shape = PpoConfig(**{name: settings[name] for name in ("actor", "activation", "action_scale")})
    env = make_env(config, shape.action_scale)
    actor, _ = make_networks(shape, env)
    return env, actor, import_policy(config.init, actor, env, shape)


def _iterate(
    config: Config, progress: Progress, learner: Learner, env: RslRlVecEnv
) -> dict[str, float]:
    """Returns what is worth plotting."""
    start = time.perf_counter()
    steps, scalars = _collect(config, learner, env)
    scalars |= learner.remember(steps)
    share = 1 + (config.anneal - 1) * progress.steps / config.steps
    if progress.steps >= config.warmup:
        for _ in range(config.model_updates):
            scalars |= learner.fit_model(share * config.model_rate)
        rise = min(progress.steps / config.actor_start - 1, 1.0)
        for _ in range(config.actor_updates if rise > 0 else 0):
            scalars |= learner.improve_actor(rise * share * config.actor_rate)

    seconds = time.perf_counter() - start
    progress.iteration += 1
    progress.steps += steps.reward.numel()
    progress.seconds += seconds
    return scalars | {"run/steps_per_second": steps.reward.numel() / seconds}


@torch.no_grad()
def _collect(config: Config, learner: Learner, env: RslRlVecEnv) -> tuple[Steps, dict[str, float]]:
    """Real steps, with their tracking errors and each term's mean per second."""
    noise = torch.linspace(*config.exploration, env.num_envs)[:, None]
    obs, dt, limit = env.get_observations(), env.env.loop.state.period, 1 / env.action_scale
    rows, logs = [], []
    for _ in range(config.horizon):
        state, seen = obs["critic"], obs["actor"].clone()
        seen[::2] = state[::2, : seen.shape[1]]  # Half of the worlds sense without noise.
        action = learner.actor({"actor": seen})
        action = (action + noise * torch.randn_like(action)).clip(-limit, limit)
        obs, reward, _, extras = env.step(action)
        rows.append((state, action, extras["final_obs"]["critic"] - state, reward[:, None] / dt))
        logs.append(extras["log"])
    steps = Steps(*map(torch.stack, zip(*rows, strict=True)))
    errors = tracking_errors(learner.imagination.terms(steps.state)).square().mean((0, 1)).sqrt()
    return steps, per_second(logs, env) | dict(zip(ERRORS, errors.tolist(), strict=True))


def _save(config: Config, progress: Progress, learner: Learner, env: RslRlVecEnv) -> None:
    checkpoint.save(config.folder, learner, progress)
    export_policy(config.policy_path, learner.mean_actor, env, progress, config.TRAINER)

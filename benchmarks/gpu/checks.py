"""The checks of one id on one device."""

import tempfile
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import torch
import warp as wp

import locomanip
from benchmarks.gpu.workers import Result
from locomanip.cli.bench import compare
from locomanip.core.overrides import configure
from locomanip.learning import PPO, Stage

COMPARED_WORLDS, COMPARED_STEPS = 8, 40
TOLERANCES = {"start": 1e-4, "observation": 0.02, "reward": 1e-4, "ending": 0.02}
HORIZON, ITERATIONS = 8, 2


def prepared(check: Callable[..., Result], env_id: str, device: str, worlds: int) -> Result:
    """Run a check in a worker, which shares the cores with others."""
    torch.set_num_threads(1)
    if device == "warp-cpu":  # As the tests do, whose compiled kernels then serve here.
        wp.config.optimization_level = 1
    return check(env_id, device, worlds)


def agreement(env_id: str, device: str, worlds: int) -> Result:
    """How far the batch's first few worlds are from the CPU's, after a reset and after a step.

    Each step starts from the CPU's state, since contact makes free rollouts drift apart. The
    batch has its full size because MuJoCo Warp chooses kernels by it.
    """
    few, kwargs = min(worlds, COMPARED_WORLDS), _comparable(env_id)
    cpu: Any = gym.make_vec(env_id, few, num_threads=1, **kwargs)
    warp: Any = gym.make_vec(env_id, worlds, device=device, **kwargs)
    physics = warp.loop.physics

    def gap(wanted: np.ndarray, got: torch.Tensor) -> np.ndarray:
        return abs(physics.numpy(got[:few].float()) - wanted)

    start = gap(*(env.reset(seed=0)[0]["actor"] for env in (cpu, warp)))
    seen, paid, ended = [], [], []
    for action in _actions(cpu):
        for name in ("qpos", "qvel", "qacc_warmstart"):
            physics.data(name)[:few] = physics.asarray(cpu.loop.physics.data(name))
        wanted, got = cpu.step(action), warp.step(np.resize(action, warp.action_space.shape))
        seen.append(np.hstack([gap(wanted[0][group], got[0][group]) for group in got[0]]))
        paid.append(gap(wanted[1], got[1]))
        ended.append(gap(wanted[2], got[2]))
    # A contact that one backend finds a substep earlier shows in a few rows.
    errors = {
        "start": float(start.max()),
        "observation": float(np.quantile(np.vstack(seen), 0.9, axis=0).max()),
        "reward": float(np.quantile(paid, 0.9)),
        "ending": float(np.mean(ended)),
    }
    finite = all(bool(own.isfinite().all()) for own in (*got[0].values(), got[1]))
    diverged = warp.diverged_count
    cpu.close()
    warp.close()
    close = all(errors[name] < limit for name, limit in TOLERANCES.items())
    return {
        "passed": close and finite and not diverged,
        "errors": {name: error if np.isfinite(error) else None for name, error in errors.items()},
        "finite": finite,
        "diverged": diverged,
    }


def training(env_id: str, device: str, worlds: int) -> Result:
    """A few updates of PPO must give a finite policy file. It is too few to learn anything."""
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(
            PPO().but(symmetry="none", worlds=worlds, horizon=HORIZON),
            ITERATIONS * HORIZON * worlds,
        )
        run = locomanip.train(env_id, (stage,), out=folder, device=device, threads=1, episodes=0)
        policy = locomanip.load_policy(run)
        with gym.make(env_id, flat=True) as env:
            action = policy(env.reset(seed=0)[0])
    return {"passed": bool(np.isfinite(action).all() and action.any()), "steps": run.steps}


def speed(env_id: str, device: str, worlds: int) -> Result:
    """As `locomanip bench --privileged` measures it, under random actions."""
    envs = gym.make_vec(env_id, worlds, device=device, privileged=True)
    return {"passed": True} | compare(envs, None, 0.2 if device == "warp-cpu" else 2.0)


def _comparable(env_id: str) -> dict[str, Any]:
    """Nominal models, as Warp would draw others, and no controller between two synchronisations."""
    task = locomanip.task_of(env_id)
    kwargs: dict[str, Any] = {"randomize": False}
    if task.controller:
        kwargs["control"] = "joints"
    events = configure(task, **kwargs).events
    drawn = {name: None for name, event in events.items() if getattr(event, "when", "") == "model"}
    return kwargs | {
        "events": drawn,
        "flat": True,
        "privileged": True,
        "autoreset_mode": "disabled",
    }


def _actions(env: Any) -> np.ndarray:
    shape = COMPARED_STEPS, *env.action_space.shape
    return np.random.default_rng(0).uniform(-0.2, 0.2, shape).astype(np.float32)

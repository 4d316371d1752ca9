"""The adapters beside `gym.make_vec`, and beside Stable-Baselines3's own vector envs.

Usage: `python benchmarks/adapters.py`.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.adapters.sb3 import Sb3VecEnv
from locomanip.core.tables import markdown_table

CASES = (("G1Seated-v0", 16), ("G1Walk-v0", 2048))
MAX_PROCESSES = 16


def steppers(env_id: str, worlds: int) -> dict[str, Callable[[np.ndarray], Any]]:
    """All have the same worlds, with the critic's observation, and reset in the step that ends."""
    batch = gym.make_vec(env_id, worlds, privileged=True, autoreset_mode="same_step")
    batch.reset(seed=0)
    rsl_rl = RslRlVecEnv(env_id, worlds, seed=0)
    own: dict[str, Any] = {"Sb3VecEnv": Sb3VecEnv(env_id, worlds, privileged=True)}
    if worlds <= MAX_PROCESSES:
        makers: Any = [partial(gym.make, f"locomanip:{env_id}", privileged=True)] * worlds
        own |= {"SubprocVecEnv": SubprocVecEnv(makers), "DummyVecEnv": DummyVecEnv(makers)}
    for envs in own.values():
        envs.seed(0)
        envs.reset()
    return {
        "make_vec": batch.step,
        "RslRlVecEnv": lambda action: rsl_rl.step(torch.as_tensor(action)),
        **{name: envs.step for name, envs in own.items()},
    }


def rates(env_id: str, worlds: int, seconds: float = 15.0) -> list[dict[str, Any]]:
    """They take each step in turn, under actions that are uniform in ±0.25."""
    steps, random = steppers(env_id, worlds), np.random.default_rng(0)
    shape = (worlds, *(gym.make(env_id).action_space.shape or ()))
    spent, count = dict.fromkeys(steps, 0.0), 0
    while sum(spent.values()) < seconds:
        action, count = random.uniform(-0.25, 0.25, shape).astype(np.float32), count + 1
        for name, step in steps.items():
            start = time.perf_counter()
            step(action)
            spent[name] += time.perf_counter() - start
    return [
        {
            "id": env_id,
            "worlds": worlds,
            "interface": name,
            "steps_per_second": round(count * worlds / own),
            "share_of_make_vec": spent["make_vec"] / own,
        }
        for name, own in spent.items()
    ]


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores")
    print(markdown_table([row for case in CASES for row in rates(*case)], digits=2))

"""The calls beside `step`, from one world to ten times the usual number.

Usage: `python benchmarks/breadth.py [--ids ...]`.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import tyro

import locomanip
from locomanip.core.tables import markdown_table
from locomanip.testing.rollouts import actions


def milliseconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def row(env_id: str, worlds: int) -> dict[str, Any]:
    """`policy` is the reference on the whole batch. For a planner, it is a new plan."""
    env: Any = gym.make_vec(env_id, worlds)
    policy, (observation, _) = locomanip.load_policy(env_id), env.reset(seed=0)
    move, everyone, first = actions(env, 1)[0], np.ones(worlds, bool), np.arange(worlds) == 0

    def act() -> None:
        getattr(policy, "reset", len)(everyone)
        policy(observation)

    calls = {
        "make": lambda: gym.make_vec(env_id, worlds).close(),
        "reset": lambda: env.reset(seed=1),
        "reset one": lambda: env.reset(options={"reset_mask": first}),
        "step": lambda: env.step(move),
        "policy": act,
        "snapshot": env.snapshot,
    }
    return {"id": env_id, "worlds": worlds} | {
        name: milliseconds(call) for name, call in calls.items()
    }


def main(
    ids: tuple[str, ...] = ("G1Walk-v0", "Go2ArmTrack-v0", "Go2Valve-v0"),
    worlds: tuple[int, ...] = (1, 256, 2560),
) -> None:
    """Print milliseconds per call, on all cores."""
    print(markdown_table([row(env_id, count) for env_id in ids for count in worlds], digits=1))


if __name__ == "__main__":
    tyro.cli(main)

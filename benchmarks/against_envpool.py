"""`G1Walk-v0` beside EnvPool's G1 joystick task, on the same threads.

Usage: `pip install envpool`, then `python benchmarks/against_envpool.py`. The tasks are alike, not
the same: EnvPool's takes ten physics steps of 2 ms in a control step, and ours four of 5 ms.
"""

import os
import time
from typing import Any

import envpool
import gymnasium as gym
import numpy as np
import tyro

import locomanip  # noqa: F401
from locomanip.core.tables import markdown_table

THEIRS, TURN_STEPS = "G1JoystickFlatTerrain-v1", 5


def rates(worlds: int, threads: int, seconds: float) -> dict[str, Any]:
    """They take turns, under actions that are uniform in ±0.25. Both give the critic's input."""
    envs = {
        "locomanip": gym.make_vec("G1Walk-v0", worlds, num_threads=threads, privileged=True),
        "EnvPool": envpool.make(THEIRS, "gymnasium", num_envs=worlds, num_threads=threads),
    }
    for own in envs.values():
        own.reset()
    random, spent, steps = np.random.default_rng(0), dict.fromkeys(envs, 0.0), 0
    while sum(spent.values()) < seconds:
        actions = random.uniform(-0.25, 0.25, (TURN_STEPS, worlds, 29))
        steps += TURN_STEPS * worlds
        for name, own in envs.items():
            start = time.perf_counter()
            for action in actions:
                own.step(action)
            spent[name] += time.perf_counter() - start
    speeds = {name: round(steps / own) for name, own in spent.items()}
    return {"worlds": worlds, **speeds, "ratio": spent["EnvPool"] / spent["locomanip"]}


def main(worlds: tuple[int, ...] = (16, 64), seconds: float = 20.0) -> None:
    """Print steps per second, on all cores."""
    threads = os.cpu_count() or 1
    print(markdown_table([rates(count, threads, seconds) for count in worlds], digits=1))


if __name__ == "__main__":
    tyro.cli(main)

"""Speed of the tasks of manipulation by touch, of their planners, and of recording.

Usage: `python benchmarks/manipulation.py`.
"""

import os
import tempfile
import time
from typing import Any

import gymnasium as gym
import numpy as np

import locomanip
from locomanip.cli.bench import compare
from locomanip.demonstrations import record
from locomanip.evaluation.agents import Agent
from locomanip.policies.experts.scripts import SCRIPTS
from locomanip.tables import markdown_table

OTHER_SIZES = (None, 16, 1024)
"""For the first task. None stands for `gym.make`."""


def stepping(env_id: str, worlds: int | None) -> dict[str, Any]:
    """Under the expert, which is not timed, so that the pads are at work."""
    env = gym.make(env_id) if worlds is None else gym.make_vec(env_id, worlds)
    return {"id": env_id} | compare(env, Agent("expert"), seconds=12.0)


def planning(env_id: str, *, camera: bool = False) -> float:
    """The median time, in ms, of a call that plans for one world, on one core."""
    policy, times = locomanip.load_policy(env_id, camera=camera), []
    observation = gym.make(env_id, **policy.options).reset(seed=0)[0]
    for _ in range(100):
        policy.reset()
        start = time.perf_counter()
        policy(observation)
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def main() -> None:
    """Print the table, and the other two times."""
    first = next(iter(SCRIPTS))
    rows = [stepping(env_id, 64) for env_id in SCRIPTS] + [stepping(first, n) for n in OTHER_SIZES]
    print(markdown_table(rows, digits=2))
    slowest = max(map(planning, SCRIPTS))
    print(f"Planning: at most {slowest:.1f} ms; {planning(first, camera=True):.1f} with the camera")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MINARI_DATASETS_PATH"], start = folder, time.perf_counter()
        record(first, episodes=100, camera=True)
        print(f"100 demonstrations of {first} with images: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()

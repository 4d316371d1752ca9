"""Speed of the planners of manipulation by touch, and of recording.

Usage: `python benchmarks/manipulation.py`.
"""

import os
import tempfile
import time

import gymnasium as gym
import numpy as np

import locomanip
from locomanip.core.registry import entry_of
from locomanip.demonstrations import record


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
    """Print both times."""
    first, *_ = ids = [own for own in locomanip.env_ids() if entry_of(own).expert]
    slowest = max(map(planning, ids))
    print(f"Planning: at most {slowest:.1f} ms; {planning(first, camera=True):.1f} with the camera")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MINARI_DATASETS_PATH"], start = folder, time.perf_counter()
        record(first, episodes=100, camera=True)
        print(f"100 demonstrations of {first} with images: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()

"""Speed and peak memory of every id on the CPU, from few worlds to many.

Usage: `python benchmarks/scaling.py`. Each row runs in a new process, under random actions.
`manipulation.py` times the tasks that have a controller.
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import gymnasium as gym

import locomanip
from locomanip.cli.bench import compare
from locomanip.tables import markdown_table

WORLDS = (None, 16, 256, 4096)
"""None stands for `gym.make`."""


def measure(env_id: str, worlds: int | None) -> dict[str, Any]:
    """One row of the table. Linux gives peak memory in KiB."""
    env = gym.make(env_id) if worlds is None else gym.make_vec(env_id, worlds)
    row = {"id": env_id, "interface": "gym.make" if worlds is None else "gym.make_vec"}
    rates = compare(env, None, seconds=10.0)
    return row | rates | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def main() -> None:
    """Print the table."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        ids = [own for own in locomanip.env_ids() if not locomanip.task_of(own).controller]
        jobs = [pool.submit(measure, i, worlds) for i in ids for worlds in WORLDS]
        print(markdown_table([job.result() for job in jobs], digits=2))


if __name__ == "__main__":
    main()

"""Speed and memory of every id on the CPU, from one world to many.

Usage: `python benchmarks/scaling.py [--ids ...]`. Each id and size runs in a new process.
"""

from concurrent.futures import ProcessPoolExecutor
from typing import Any

import gymnasium as gym
import numpy as np
import psutil
import tyro

import locomanip
from locomanip.cli.bench import compare
from locomanip.core.tables import markdown_table
from locomanip.evaluation.agents import Agent

SEEDLINGS, SECONDS_IN = 64, 2.0


def under_way(env_id: str, agent: Agent | None) -> dict[str, Any]:
    """A snapshot of a few worlds, `SECONDS_IN` after their start."""
    envs: Any = gym.make_vec(env_id, SEEDLINGS)
    observation, random = envs.reset(seed=0)[0], np.random.default_rng(0)
    if agent:
        agent.start(envs, SEEDLINGS)
    for _ in range(round(SECONDS_IN / envs.loop.state.period)):
        action = (
            agent(observation) if agent else random.uniform(-0.25, 0.25, envs.action_space.shape)
        )
        observation = envs.step(action)[0]
    return dict(envs.snapshot())


def repeated(snapshot: dict[str, Any], worlds: int) -> dict[str, Any]:
    """A large batch is timed over few steps, and should not spend them at its episodes' start."""
    arrays = {
        name: np.resize(rows, (worlds, *rows.shape[1:])) if len(rows) == SEEDLINGS else rows
        for name, rows in snapshot["arrays"].items()
    }
    return snapshot | {"arrays": arrays}


def measure(env_id: str, worlds: int, starts: list[Any], seconds: float) -> dict[str, str]:
    """The cells of one id and size. No worlds stands for `gym.make`."""
    cells: dict[str, str] = {}
    for actions, start in zip(("random", "reference"), starts, strict=True):
        env: Any = gym.make_vec(env_id, worlds) if worlds else gym.make(env_id)
        if not cells:
            env.reset(seed=0)
            env.step(np.zeros(env.action_space.shape))
            cells["MB"] = f"{psutil.Process().memory_info().rss >> 20:,}"
        snapshot = repeated(start, worlds) if worlds >= SEEDLINGS else None
        row = compare(env, _agent(env_id, actions), seconds, snapshot)
        cells[actions] = f"{row['steps_per_second']:,} ({row['share_of_bare']:.0%})"
    return cells


def _agent(env_id: str, actions: str) -> Agent | None:
    return Agent(locomanip.load_policy(env_id)) if actions == "reference" else None


def main(
    ids: tuple[str, ...] = tuple(locomanip.env_ids()),
    worlds: tuple[int, ...] = (0, 1, 64, 1024, 8192),
    seconds: float = 1.5,
) -> None:
    """Print steps per second, with their share of bare physics, and resident memory."""
    tables: dict[str, list[dict[str, str]]] = {"random": [], "reference": [], "MB": []}
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for env_id in ids:
            starts = [under_way(env_id, _agent(env_id, own)) for own in ("random", "reference")]
            cells = {
                f"{n:,}" if n else "`gym.make`": pool.submit(measure, env_id, n, starts, seconds)
                for n in worlds
            }
            for name, rows in tables.items():
                rows.append({name: env_id} | {n: job.result()[name] for n, job in cells.items()})
    print(*map(markdown_table, tables.values()), sep="\n\n")


if __name__ == "__main__":
    tyro.cli(main)

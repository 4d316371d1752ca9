"""Every id under a million steps of abuse, and a thousand envs made and closed.

Usage: `python benchmarks/reliability.py`. Each row runs in a new process.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from typing import Any

import gymnasium as gym
import numpy as np
import psutil
import tyro

import locomanip
from locomanip.core.tables import markdown_table

WORLDS, HELD_STEPS, ROUNDS = 250, 25, 4
OPTIONS = {"control": "joints", "holding": "marker"}


def abuses(shape: tuple[int, ...], steps: int, random: np.random.Generator) -> np.ndarray:
    """A third of the worlds each get random, saturated and alternating actions."""
    actions = random.uniform(-1, 1, (steps, *shape)).astype(np.float32)
    held = np.sign(actions[::HELD_STEPS]).repeat(HELD_STEPS, 0)[:steps]
    actions[:, 1::3] = held[:, 1::3]
    actions[:, 2::3] = held[:, 2::3] * (-1) ** np.arange(steps)[:, None, None]
    return actions


def variants(env_id: str) -> list[dict[str, Any]]:
    """The id as it is, and under each option that changes what actions can do to an object."""
    options = locomanip.task_of(env_id).options
    return [{}, *({name: value} for name, value in OPTIONS.items() if name in options)]


def soak(
    env_id: str, steps: int, threads: int | None = None, worlds: int = WORLDS, **options: Any
) -> dict:
    """Lost contacts raise, as does a value that is not finite. Growth is since the first round."""
    settings: dict[str, Any] = {"flat": True, "privileged": True, "autoreset_mode": "same_step"}
    envs: Any = gym.make_vec(env_id, worlds, num_threads=threads, **settings, **options)
    envs.reset(seed=0)
    random, per_step = np.random.default_rng(0), worlds * envs.loop.task.control_steps
    length, episodes, sizes = -(-steps // (per_step * ROUNDS)), 0, []
    for _ in range(ROUNDS):
        with warnings.catch_warnings(action="error"):
            for action in abuses(envs.action_space.shape, length, random):
                observation, reward, terminated, truncated, _ = envs.step(action)
                if not all(np.isfinite(own).all() for own in (reward, *observation.values())):
                    raise FloatingPointError(f"{env_id} returned a value that is not finite.")
                episodes += int((terminated | truncated).sum())
        action = None  # It is a view that keeps the round's actions alive.
        sizes.append(_megabytes())
    return {
        "id": env_id,
        "options": ", ".join(f"{name}={value}" for name, value in options.items()),
        "control_steps": ROUNDS * length * per_step,
        "episodes": episodes,
        "diverged": envs.diverged_count,
        "growth_mb": sizes[-1] - sizes[1],
    }


def make_and_close(cycles: int, ids: tuple[str, ...]) -> dict[str, Any]:
    """Through `gym.make` and `gym.make_vec` in turn. Growth is since the first tenth."""
    makers: list[Callable[[str], Any]] = [gym.make, lambda own: gym.make_vec(own, 4, num_threads=2)]
    jobs, marks = cycle([(make, own) for own in ids for make in makers]), []
    for count in (cycles // 10, cycles - cycles // 10):
        for make, env_id in islice(jobs, count):
            env = make(env_id)
            env.reset(seed=0)
            env.step(np.zeros(env.action_space.shape))
            env.close()
        marks.append((_megabytes(), psutil.Process().num_threads()))
    growth, threads = np.subtract(marks[1], marks[0]).tolist()
    return {"cycles": cycles, "growth_mb": growth, "new_threads": round(threads)}


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 2**20


def main(
    ids: tuple[str, ...] = tuple(locomanip.env_ids()),
    steps: int = 1_000_000,
    cycles: int = 1000,
    threads: int | None = None,
) -> None:
    """Print both tables. `steps` counts control steps."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = [
            pool.submit(soak, env_id, steps, threads, **options)
            for env_id in ids
            for options in variants(env_id)
        ]
        leaks = pool.submit(make_and_close, cycles, ids)
        for jobs in (rows, [leaks]):
            print(markdown_table([job.result() for job in jobs], digits=1), end="\n\n", flush=True)


if __name__ == "__main__":
    tyro.cli(main)

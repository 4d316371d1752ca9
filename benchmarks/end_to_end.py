"""Every id through both adapters, `evaluate` and the trainer.

Usage: `python -m benchmarks.end_to_end [--ids ...]`.
"""

import contextlib
import io
import tempfile
import time
from typing import Any
from unittest import mock

import tyro

import locomanip
from benchmarks.adapters import rates
from locomanip.core.tables import markdown_table
from locomanip.core.vector_env import TaskVectorEnv
from locomanip.learning import recipes_of

WORLDS, EPISODES, ITERATIONS = 256, 64, 4


def evaluating(env_id: str) -> float:
    """The share of its time that goes to `step`, and not to the reference or the statistics."""
    seconds, step = [], TaskVectorEnv.step

    def timed(*args: Any) -> Any:
        start, result = time.perf_counter(), step(*args)
        seconds.append(time.perf_counter() - start)
        return result

    with mock.patch.object(TaskVectorEnv, "step", timed):
        start = time.perf_counter()
        locomanip.evaluate(env_id, episodes=EPISODES)
        return sum(seconds) / (time.perf_counter() - start)


def training(env_id: str) -> float:
    """Steps per second of collecting and learning, in the first stage of its PPO for a CPU."""
    recipes = recipes_of(env_id)
    stage = recipes.get("ppo", recipes["quick"])[0].but(worlds=WORLDS, critic_warmup=0)
    if locomanip.task_of(env_id).controller:
        stage = stage.but(horizon=8)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        steps = ITERATIONS * WORLDS * stage.learner.flat()["horizon"]
        run = locomanip.train(env_id, (stage,), steps=steps, out=folder, episodes=0)
    return run.steps / run.seconds


def main(ids: tuple[str, ...] = tuple(locomanip.env_ids())) -> None:
    """Print steps per second, and the others' share of `make_vec`."""
    rows = []
    for env_id in ids:
        own, *adapters = rates(env_id, WORLDS, seconds=3.0)
        rows.append({
            "id": env_id,
            "`make_vec`": f"{own['steps_per_second']:,}",
            **{f"`{row['interface']}`": f"{row['share_of_make_vec']:.0%}" for row in adapters},
            "`evaluate`": f"{evaluating(env_id):.0%}",
            "training": f"{training(env_id) / own['steps_per_second']:.0%}",
        })  # fmt: skip
    print(markdown_table(rows))


if __name__ == "__main__":
    tyro.cli(main)

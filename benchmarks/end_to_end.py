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
from locomanip.core.loop import Loop
from locomanip.core.tables import markdown_table
from locomanip.learning import recipes_of

WORLDS, EPISODES, ITERATIONS = 256, 32, 2


def evaluating(env_id: str) -> float:
    """Steps per second, with the reference policy, the making of envs and the statistics."""
    steps, step = [], Loop.step

    def counted(loop: Loop, *args: Any, **kwargs: Any) -> None:
        steps.append(loop.physics.num_worlds)
        step(loop, *args, **kwargs)

    with mock.patch.object(Loop, "step", counted):
        start = time.perf_counter()
        locomanip.evaluate(env_id, episodes=EPISODES)
        return sum(steps) / (time.perf_counter() - start)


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
    """Print steps per second, and for the adapters their share of `make_vec`."""
    rows = []
    for env_id in ids:
        own, *adapters = rates(env_id, WORLDS, seconds=3.0)
        rows.append({
            "id": env_id,
            "`make_vec`": f"{own['steps_per_second']:,}",
            **{f"`{row['interface']}`": f"{row['share_of_make_vec']:.0%}" for row in adapters},
            "`evaluate`": f"{evaluating(env_id):,.0f}",
            "training": f"{training(env_id):,.0f}",
        })  # fmt: skip
    print(markdown_table(rows))


if __name__ == "__main__":
    tyro.cli(main)

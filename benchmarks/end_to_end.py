"""Every id through both adapters, `evaluate` and the reference trainer.

Usage: `python -m benchmarks.end_to_end [--ids ...]`.
"""

import contextlib
import io
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import tyro
from examples.ppo.recipes import RECIPES

import locomanip
from benchmarks.adapters import rates
from locomanip.core.loop import Loop
from locomanip.core.tables import markdown_table
from locomanip.learning.ppo.learner import train

WORLDS, EPISODES, ITERATIONS = 256, 32, 2
OWN_RECIPES = {"H12": "fame-cpu", "Go2ArmTrack": "go2-cpu", "Go2TactileTrack": "go2-touch-cpu"}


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
    """Steps per second of collecting and learning, under the id's recipe for a CPU."""
    name = next((own for start, own in OWN_RECIPES.items() if env_id.startswith(start)), "cpu")
    config = replace(RECIPES[name][1], env_id=env_id, worlds=WORLDS, critic_warmup=0)
    if locomanip.task_of(env_id).controller:
        config = replace(config, symmetry=False, rewards=(), std_by_joint=(), horizon=8)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        steps = ITERATIONS * WORLDS * config.horizon
        progress = train(replace(config, steps=steps, out=Path(folder)))
    return progress.steps / progress.seconds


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

"""`compile=True` beside the default: its error, its start and its speed.

Usage: `python benchmarks/compiled.py [--ids ...] [--worlds 1024] [--old PATH]`. With an empty
cache, it first compiles for a minute or two per id.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import tyro

import locomanip
from locomanip.cli.bench import compare
from locomanip.core.tables import markdown_table
from locomanip.testing.rollouts import largest_gap

ROUNDS = 3
PROGRAM = """
import json, sys, time
start = time.perf_counter()
import gymnasium, locomanip, numpy
env = gymnasium.make(sys.argv[1], **json.loads(sys.argv[2]))
env.reset(seed=0)
started, steps = time.perf_counter(), 0
actions = numpy.random.default_rng(0).uniform(-0.25, 0.25, (1000, *env.action_space.shape))
while (now := time.perf_counter()) < started + float(sys.argv[3]):
    if any(env.step(actions[steps % 1000])[2:4]):
        env.reset()
    steps += 1
print(json.dumps([started - start, steps / (now - started)]))
"""
"""It runs on any release, through the wrappers that `gym.make` adds."""


def one_env(env_id: str, seconds: float, old: Path | None) -> dict[str, Any]:
    """New interpreters take turns, and each figure is the median of its rounds."""
    gap = largest_gap(gym.make(env_id, flat=True), gym.make(env_id, flat=True, compile=True), 200)
    ways: dict[str, Any] = {"default": ({}, {}), "compiled": ({"compile": True}, {})}
    if old:
        ways["old"] = {}, {"PYTHONPATH": str(old / "src")}
    rounds = [[_run(env_id, seconds, *way) for way in ways.values()] for _ in range(ROUNDS)]
    starts, rates = (dict(zip(ways, own, strict=True)) for own in np.median(rounds, 0).T)
    share = compare(gym.make(env_id, compile=True), None, seconds)["share_of_bare"]
    return {
        "id": env_id,
        **{way: f"{rate:,.0f}" for way, rate in rates.items()},
        "compiled, of bare": f"{share:.0%}",
        "second start, s": f"{starts['compiled']:.1f}",
        "error": f"{gap:.0e}",
    }


def batch(env_id: str, worlds: int, seconds: float) -> dict[str, Any]:
    """On all cores, after a second in which the worlds' episodes get out of step."""

    def make(**kwargs: Any) -> Any:
        return gym.make_vec(env_id, worlds, flat=True, **kwargs)

    def timed(**kwargs: Any) -> dict[str, Any]:
        return compare(make(**kwargs), None, seconds, start)

    gap = largest_gap(warm := make(), make(compile=True), round(1 / warm.loop.state.period))
    start, row = warm.snapshot(), {"id": env_id, "worlds": worlds}
    for way, own in {"default": timed(), "compiled": timed(compile=True)}.items():
        row[way] = f"{own['steps_per_second']:,} ({own['share_of_bare']:.0%})"
    serial = 1 - timed(num_threads=1)["share_of_bare"]
    return row | {"serial by default": f"{serial:.0%}", "error": f"{gap:.0e}"}


def _run(env_id: str, seconds: float, kwargs: dict[str, Any], variables: dict[str, str]) -> Any:
    command = [sys.executable, "-c", PROGRAM, env_id, json.dumps(kwargs), str(seconds)]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


def main(
    ids: tuple[str, ...] = tuple(locomanip.env_ids()),
    worlds: tuple[int, ...] = (),
    old: Path | None = None,
    seconds: float = 2.0,
) -> None:
    """Print steps per second.

    Args:
        ids: The tasks.
        worlds: Time batches of these sizes, in place of one env.
        old: The checkout of another release, whose `gym.make` is timed too.
        seconds: For each timing.
    """
    rows = [batch(env_id, count, seconds) for env_id in ids for count in worlds]
    print(markdown_table(rows or [one_env(env_id, seconds, old) for env_id in ids]))


if __name__ == "__main__":
    tyro.cli(main)

"""Reference policies' scores with a physics step of 1 ms, and on MuJoCo Warp.

Usage: `python benchmarks/accuracy.py [--device cuda --episodes 1000]`.
"""

from dataclasses import replace
from typing import Any

import mujoco
import tyro

import locomanip
from locomanip.core.tables import markdown_table
from locomanip.evaluation import protocols_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.rollouts import Trial

FINE_STEP = 0.001
IDS = ("G1Seated-v0", "G1Walk-v0", "H12ForceStand-v0", "Go2ArmTrack-v0")


def finer(spec: mujoco.MjSpec) -> None:
    """The control step stays as it is."""
    spec.option.timestep = FINE_STEP


def compare(env_id: str, episodes: int, device: str, threads: int | None) -> list[dict[str, Any]]:
    """On the same worlds. Their models are the nominal one, since Warp would draw others."""
    task, agent = locomanip.task_of(env_id), Agent(locomanip.load_policy(env_id))
    draws = {
        name: (lambda *_: None) if getattr(event, "when", "") == "model" else event
        for name, event in task.randomization.items()
    }
    protocol, task = next(iter(protocols_of(env_id).values())), replace(task, randomization=draws)
    variants: dict[str, Any] = {
        "as shipped": {},
        "1 ms": {"edit_spec": finer},
        device: {"device": device},
    }
    shared = {"task": task, "num_threads": threads}
    scores = {
        name: protocol.run(Trial(env_id, agent, 0, shared | own, protocol.leaves_out), episodes)
        for name, own in variants.items()
    }
    return [
        {"id": env_id, "metric": metric}
        | {name: own["estimates"][metric].value for name, own in scores.items()}
        for metric in scores["as shipped"]["estimates"]
    ]


def main(
    ids: tuple[str, ...] = IDS,
    episodes: int = 16,
    device: str = "warp-cpu",
    threads: int | None = None,
) -> None:
    """Print each id's default protocol."""
    for env_id in ids:
        print(markdown_table(compare(env_id, episodes, device, threads)), end="\n\n", flush=True)


if __name__ == "__main__":
    tyro.cli(main)

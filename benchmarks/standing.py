"""The H1-2 reference beyond its protocols: under the task's pushes, and with a finer step.

Usage: `python benchmarks/standing.py`.
"""

from dataclasses import replace
from typing import Any

import mujoco
import numpy as np

import locomanip
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.rollouts import Trial

ENV_ID, FINE_ID = "H12ForceStand-v0", "H12ForceStandFine-v0"


def fine_scene() -> mujoco.MjSpec:
    """The task's scene, with the 2 ms step of the authors' tests."""
    spec = locomanip.task_of(ENV_ID).scene()
    spec.option.timestep = 0.002
    return spec


def main() -> None:
    """Print the share that survive whole episodes, then the paired protocol at both steps."""
    survived = Trial(ENV_ID, Agent(ENV_ID), 0, {}).run(200, {"steps": _steps})["survived"]
    print(f"Survival over 20 s, with randomisation, noise and pushes: {np.mean(survived):.3f}\n")
    fine = replace(locomanip.task_of(ENV_ID), scene=fine_scene, substeps=10, policies_of=ENV_ID)
    locomanip.register(FINE_ID, fine, max_episode_steps=1000)
    for env_id in (ENV_ID, FINE_ID):
        print(locomanip.evaluate(env_id, episodes=200), end="\n\n")


def _steps(state: Any) -> Any:
    return state.steps


if __name__ == "__main__":
    main()

"""What each of our solver settings buys on `G1Seated-v0`, and how deep the robot sinks in the seat.

Usage: `python benchmarks/physics_options.py`. The reference policy drives, with pushes.
"""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np

import locomanip
from locomanip.cli.bench import compare
from locomanip.core.tables import markdown_table
from locomanip.evaluation.agents import Agent
from locomanip.robots import g1
from locomanip.tasks.g1 import chair

ENV_ID = "G1Seated-v0"
Edit = Callable[[mujoco.MjSpec], None]


def enable(flag: str) -> Edit:
    """Switch a feature back on."""

    def edit(spec: mujoco.MjSpec) -> None:
        spec.option.disableflags &= ~int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}"))

    return edit


def option(name: str, value: Any) -> Edit:
    """Set one of MuJoCo's options."""
    return lambda spec: setattr(spec.option, name, value)


def full_soles(spec: mujoco.MjSpec) -> None:
    """Let all seven capsules of each sole meet the floor."""
    for name in g1.SOLE_GEOMS:
        spec.geom(name).conaffinity |= 1


UNDO: dict[str, Edit] = {
    "islands on": enable("ISLAND"),
    "several contacts per convex pair": enable("MULTICCD"),
    "dense Jacobian": option("jacobian", mujoco.mjtJacobian.mjJAC_DENSE),
    "tolerance 1e-8": option("tolerance", 1e-8),
    "seven sole capsules on the floor": full_soles,
}


def undo_all(spec: mujoco.MjSpec) -> None:
    """The untuned scene."""
    for edit in UNDO.values():
        edit(spec)


def seat_depths(episodes: int) -> np.ndarray:
    """The deepest seat contact in each control step that has one, in mm."""
    env: Any = gym.make(ENV_ID)
    policy, data = locomanip.load_policy(ENV_ID), env.unwrapped.data
    seat, depths = env.unwrapped.model.geom(chair.SEAT).id, []
    for seed in range(episodes):
        (observation, _), ended = env.reset(seed=seed), False
        while not ended:
            observation, _, terminated, truncated, _ = env.step(policy(observation))
            ended = terminated or truncated
            if len(gaps := data.contact.dist[(data.contact.geom == seat).any(1)]):
                depths.append(-1000 * gaps.min())
    return np.array(depths)


def main() -> None:
    """Print the bare rate with each setting undone, then the penetration."""
    rows = []
    for name, edit in {"as shipped": None, **UNDO, "all five": undo_all}.items():
        rates = compare(gym.make_vec(ENV_ID, 256, edit_spec=edit), Agent(ENV_ID), seconds=10.0)
        rows.append({"scene": name, "bare steps/s": rates["bare_steps_per_second"]})
    print(markdown_table(rows))
    median, most, deepest = np.quantile(seat_depths(episodes=20), [0.5, 0.999, 1])
    print(f"\nSeat penetration, mm: median {median:.2f}, 99.9% {most:.2f}, deepest {deepest:.2f}")


if __name__ == "__main__":
    main()

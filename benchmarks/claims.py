"""What the references' scores do not show: how they change under conditions that differ a little.

Usage: `python -m benchmarks.claims`.
"""

from dataclasses import replace
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
import tyro

import locomanip
from locomanip.core import Term
from locomanip.core.tables import markdown_table
from locomanip.evaluation import protocols_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.success import success
from locomanip.tasks.g1 import chair
from locomanip.tasks.g1.seated_shaped import CASTER_HEIGHTS

SEATED, STAND = "G1Seated-v0", "H12ForceStand-v0"
COLUMNS = "rmse_vx", "rmse_vy", "rmse_yaw", "survival"


def soft_seat(spec: mujoco.MjSpec) -> None:
    """MuJoCo's default contact, which the authors' seat has."""
    seat, default = spec.geom(chair.SEAT), mujoco.MjSpec().default.geom
    seat.solref, seat.solimp = default.solref, default.solimp


def uneven_casters() -> dict[str, Any]:
    """The authors' draw in training: each mount shifts by up to 15 mm in z."""
    task, draw = locomanip.task_of(SEATED), CASTER_HEIGHTS
    return {"task": replace(task, randomization={**task.randomization, "caster_height": draw})}


def g1_rows(episodes: int, threads: int | None) -> list[dict[str, Any]]:
    """The random-command protocol, with one change each."""
    changes = [
        (SEATED, "none", {}),
        (SEATED, "casters shifted in z", uneven_casters()),
        (SEATED, "a soft seat", {"edit_spec": soft_seat}),
    ]
    rows = []
    for env_id, change, kwargs in changes:
        protocol, settings = protocols_of(env_id)["random"], {"num_threads": threads, **kwargs}
        trial = Trial(env_id, Agent(env_id), 0, settings, protocol.leaves_out)
        estimates = protocol.run(trial, episodes)["estimates"]
        rows.append({"id": env_id, "change": change} | {n: estimates[n].value for n in COLUMNS})
    return rows


def h1_2_rows(trials: int, threads: int | None) -> list[dict[str, Any]]:
    """The paired protocol, as it is and with the policy's force input set to zero."""
    env: Any = gym.make(STAND).unwrapped
    policy, kept = locomanip.load_policy(STAND), np.ones(env.observation_space.shape, np.float32)
    for name, span in env.layout["actor"].items():
        kept[span] = not name.startswith("hand_force")
    rows, kwargs = [], {"num_threads": threads}
    for name, own in {"estimated": policy, "zero": lambda seen: policy(seen * kept)}.items():
        report = locomanip.evaluate(STAND, own, episodes=trials, env_kwargs=kwargs)
        value, low, high = report.estimates["success_150"]
        rows.append({"force input": name, "success_150": value, "from": low, "to": high})
    return rows


def touch_rows(episodes: int, threads: int | None) -> list[dict[str, Any]]:
    """The planners' success, with more noise or a wrong calibration."""
    rows = []
    for env_id in ("Go2Insert-v1", "Go2Chip-v0"):
        changes: dict[str, dict[str, Any]] = {
            "twice the noise": {"noise": 2.0},
            "fixtures seen 10 mm further": {"observations": {"fixtures": seen_further(env_id)}},
        }
        for change, kwargs in changes.items():
            agent = Agent(env_id)
            trial = Trial(env_id, agent, 0, {**agent.options, "num_threads": threads, **kwargs})
            value, low, high = success(trial, episodes)["estimates"]["success"]
            rows.append({"id": env_id, "change": change, "success": value, "from": low, "to": high})
    return rows


def seen_further(env_id: str) -> Term:
    """The task's `fixtures`, with a bias along x."""
    term = locomanip.task_of(env_id).observations["fixtures"].term
    return lambda state: term(state) + state.array((0.01, 0.0, 0.0, 0.0))


def main(episodes: int = 200, trials: int = 500, threads: int | None = None) -> None:
    """Print the three tables. The planners get half the episodes."""
    print(markdown_table(g1_rows(episodes, threads)), end="\n\n", flush=True)
    print(markdown_table(h1_2_rows(trials, threads)), end="\n\n", flush=True)
    print(markdown_table(touch_rows(-(-episodes // 2), threads)))


if __name__ == "__main__":
    tyro.cli(main)

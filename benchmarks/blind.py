"""How far a script with no touch gets on each task of manipulation by touch.

Usage: `python -m benchmarks.blind`. The cross-entropy method tunes each family of
`blind_scripts.py` on training worlds, and the best is scored on the worlds of `evaluate`.
"""

from collections.abc import Callable, Iterator
from itertools import count
from types import SimpleNamespace
from typing import Any, Literal, get_args

import gymnasium as gym
import numpy as np
import tyro

from benchmarks.blind_scripts import FAMILIES, Guesses, Key
from locomanip.actions import plan
from locomanip.commands.plan import PLAN_PERIOD
from locomanip.commands.reach import HORIZON
from locomanip.core.random import first_seed
from locomanip.core.tables import markdown_table
from locomanip.evaluation.report import Estimate
from locomanip.maths import from_euler, rotation_between, turn
from locomanip.policies.pilot import plan_action
from locomanip.tasks.touch.expert.moves import Sight

Reads = Literal["nothing", "first sight"]
"""The second is the first observation without its touch, and then odometry to walk by."""
Family = Callable[..., list[Key]]
ELITE, PATIENCE = 0.25, 2.5
"""The share of a generation that the next is drawn around, and the seconds after a script's end."""


def timeline(see: Sight, keys: list[Key]) -> np.ndarray:
    """(steps, worlds, 8): the target's point and Euler angles, the width and the touch's area."""
    keys = [Key(0.0, see.target, see.width, 0.0, see.pitch, see.yaw), *keys]

    def columns(key: Key) -> np.ndarray:
        values = key.seconds, *key.point.T, key.roll, key.pitch, key.yaw, key.width, key.area
        return np.stack(np.broadcast_arrays(*values), -1)

    table = np.stack([columns(key) for key in keys])
    seconds, changes = table[1:, :, 0].clip(1e-6, None), np.diff(table[..., 1:], axis=0)
    ends = seconds.cumsum(0)
    times = np.arange(0, ends.max() + PATIENCE + HORIZON * PLAN_PERIOD, PLAN_PERIOD)
    shares = ((times[:, None, None] - ends) / seconds + 1).clip(0, 1)
    return table[0, :, 1:] + np.einsum("tkw,kwc->twc", shares, changes)


class Trials:
    """Plays scripts on one task, each in a world of its own."""

    def __init__(self, env_id: str, reads: Reads, threads: int | None = None) -> None:
        self.env_id, self.reads, self.threads = env_id, reads, threads
        self.fresh: Iterator[int] = count(first_seed("train", 0), 10_000)
        """First seeds of batches to tune on."""
        env, first = self._start(next(self.fresh), 256)
        self.typical = {name: values.mean(0, keepdims=True) for name, values in first.items()}
        """What a script that reads nothing takes the first observation to be."""
        env.close()

    def play(self, family: Family, settings: dict[str, np.ndarray], seed: int) -> np.ndarray:
        """Each world's merit: 1 for a success, or else minus its least cost in any step."""
        worlds = len(next(iter(settings.values())))
        env, known = self._start(seed, worlds)
        if self.reads == "nothing":
            known = {name: values.repeat(worlds, 0) for name, values in self.typical.items()}
        see = Sight(known | {"touch": 0 * known["touch"]})
        script = timeline(see, family(see, SimpleNamespace(**settings)))
        merit, ended = np.full(worlds, -np.inf), np.zeros(worlds, bool)
        for step in range(len(script) - HORIZON):
            action = _action(known, script[step : step + HORIZON + 1])
            observation, reward, terminated, truncated, info = env.step(action)
            known = _reckoned(known, action) if self.reads == "nothing" else observation
            gained = np.where(info["is_success"], 1.0, reward / PLAN_PERIOD)
            merit = np.where(ended, merit, np.maximum(merit, gained))
            if (ended := ended | terminated | truncated).all():
                break
        env.close()
        return merit

    def _start(self, seed: int, worlds: int) -> tuple[Any, dict[str, np.ndarray]]:
        env = gym.make_vec(
            self.env_id, worlds, num_threads=self.threads, observations={"taxels": None}
        )
        return env, env.reset(seed=seed)[0]


def _action(known: dict[str, np.ndarray], script: np.ndarray) -> np.ndarray:
    """The step from the script's first row to its second. Only `target` and `base` are read."""
    now, then = script[:2]
    rotation = rotation_between(np, from_euler(np, now[:, 3:6]), from_euler(np, then[:, 3:6]))
    touch = np.pad(then[:, 7:], ((0, 0), (0, 3)))
    return plan_action(known, script[1:, :, :3].swapaxes(0, 1), rotation, then[:, 6:7], touch)


def _reckoned(known: dict[str, np.ndarray], action: np.ndarray) -> dict[str, np.ndarray]:
    """Where the target and the base would be, if the action had its way."""
    values, base = action * plan.SCALE + plan.OFFSET, known["base"][:, :3]
    velocity = values[:, plan.VELOCITY]
    base = base + PLAN_PERIOD * turn(np, base[:, 2], velocity)
    target = known["target"][:, :3] + values[:, plan.SHIFT]
    return {"target": target, "base": np.c_[base, velocity.any(-1)]}


def tune(
    trials: Trials, family: Family, guesses: Guesses, generations: int, size: int
) -> tuple[float, dict[str, float]]:
    """The better of the first guess and the search's last mean, with its merit in a last round."""
    random = np.random.default_rng(0)
    guess, spread = np.transpose(list(guesses.values()))
    mean = guess

    def merits(rows: np.ndarray) -> np.ndarray:
        return trials.play(family, dict(zip(guesses, rows.T, strict=True)), next(trials.fresh))

    for _ in range(generations):
        rows = random.normal(mean, spread, (size, len(mean)))
        merit = merits(rows)
        elite = rows[merit >= np.quantile(merit, 1 - ELITE)]
        mean, spread = elite.mean(0), (spread + elite.std(0)) / 2
    finalists = np.stack((guess, mean))
    merit = merits(finalists.repeat(size // 2, 0)).reshape(2, -1)
    rank = (merit == 1).mean(1) + 0.01 * merit.mean(1)
    return rank.max(), dict(zip(guesses, finalists[rank.argmax()].tolist(), strict=True))


def best(trials: Trials, generations: int, size: int, episodes: int) -> dict[str, Any]:
    """A row of the table."""
    tuned = {
        family: tune(trials, family, guesses, generations, size)
        for family, guesses in FAMILIES[trials.env_id].items()
    }
    family = max(tuned, key=lambda own: tuned[own][0])
    settings = tuned[family][1]
    copies = {name: np.full(episodes, value) for name, value in settings.items()}
    won = trials.play(family, copies, first_seed("evaluate", 0)) == 1
    return {
        "task": trials.env_id,
        "reads": trials.reads,
        "success": "{:.2f} ({:.2f} to {:.2f})".format(*Estimate.of_share(won)),
        "family": family.__name__,
        "settings": ", ".join(f"{name}={value:.3g}" for name, value in settings.items()),
    }


def main(
    tasks: tuple[str, ...] = tuple(FAMILIES),
    reads: tuple[Reads, ...] = get_args(Reads),
    generations: int = 3,
    size: int = 32,
    episodes: int = 100,
    threads: int | None = None,
) -> None:
    """Print each task's best script. A family is tuned in (generations + 1) * size episodes."""
    rows = []
    for env_id in tasks:
        for own in reads:
            rows.append(best(Trials(env_id, own, threads), generations, size, episodes))
            print(*rows[-1].values(), sep="  ", flush=True)
    print(f"\n{markdown_table(rows)}")


if __name__ == "__main__":
    tyro.cli(main)

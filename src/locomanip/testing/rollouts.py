"""Playing an env, and comparing what it returns term by term, so that a failure names the term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip.actions import plan
from locomanip.core import Array, State

Readings = dict[str, np.ndarray]
"""Values on the host, by names such as `"reward 'alive'"`."""

GROUPS = {"actor": "observation", "critic": "critic observation"}
_MOST_NAMED = 6


@dataclass(frozen=True)
class FailAt:
    """A termination on a set step of every episode, in all worlds or in one."""

    step: int
    world: int | None = None

    def __call__(self, state: State) -> Array:
        worlds = state.xp.arange(state.num_worlds)
        chosen = self.world is None or worlds == self.world
        return (state.steps == self.step * state.task.control_steps) & chosen


def actions(env: Any, steps: int, seed: int = 0, size: float = 0.2) -> np.ndarray:
    """Seeded random actions for a single or a vector env."""
    shape = (steps, *env.action_space.shape)
    moves = np.random.default_rng(seed).uniform(-size, size, shape).astype(np.float32)
    if isinstance(env.unwrapped.loop.task.action, plan.Plan):  # Keep hold of what it grips.
        moves[..., plan.WIDTH] = moves[..., plan.WIDTH] / 20 - 0.33
    return moves


def play(env: Any, moves: np.ndarray) -> list[Any]:
    """Everything that the steps return."""
    return [env.step(move) for move in moves]


def rollout(env: Any, moves: np.ndarray) -> list[Readings]:
    """The same, term by term."""
    return [readings(env, step) for step in play(env, moves)]


def observed(env: Any, observation: Mapping[str, Array]) -> Readings:
    """Each term of an observation."""
    return {
        f"{label} {name!r}": np.asarray(observation[group])[..., span]
        for group, label in GROUPS.items()
        for name, span in env.layout[group].items()
    }


def readings(env: Any, step: Sequence[Any]) -> Readings:
    """Each term of what a step returned."""
    observation, reward, terminated, truncated, info = step
    others = {
        **{f"reward {name!r}": value for name, value in info["reward_terms"].items()},
        **{f"termination {name!r}": value for name, value in info["terminations"].items()},
        "total reward": reward,
        "terminated": terminated,
        "truncated": truncated,
    }
    return observed(env, observation) | {name: np.asarray(own) for name, own in others.items()}


def of_worlds(steps: Sequence[Readings], worlds: int | slice) -> list[Readings]:
    """Part of a batch's rollout."""
    return [{name: values[worlds] for name, values in step.items()} for step in steps]


def difference(
    first: Sequence[Readings], second: Sequence[Readings], tolerance: float = 0.0
) -> str | None:
    """Where two rollouts first part, in words. Only the terms of the first count."""
    for number, (one, other) in enumerate(zip(first, second, strict=True), 1):
        if names := [name for name in one if not _close(one[name], other[name], tolerance)]:
            step = f"Step {number}" if len(first) > 1 else "It"
            return f"{step} differs in {listed(names)}."
    return None


def largest_gap(first: Any, second: Any, steps: int) -> float:
    """Between all that two envs return, over two episodes. Beyond 1, it is a share of the value.

    Each step starts from the first one's state, since contact makes free rollouts drift apart.
    """
    envs, pairs = (first, second), []
    for seed in range(2):
        pairs.append([env.reset(seed=seed)[0] for env in envs])
        for move in actions(first, steps // 2, seed):
            snapshot = first.unwrapped.snapshot()
            for env in envs:
                env.unwrapped.restore(snapshot)
            pairs.append([env.step(move) for env in envs])
            if isinstance(first, gym.Env) and any(pairs[-1][0][2:4]):
                pairs.append([env.reset(seed=len(pairs))[0] for env in envs])
    ours, theirs = (_flat(side) for side in zip(*pairs, strict=True))
    return float((abs(ours - theirs) / np.maximum(abs(ours), 1.0)).max())


def expect_same(
    first: Sequence[Readings], second: Sequence[Readings], cause: str, tolerance: float = 0.0
) -> None:
    """Fail, with `cause` and the terms that differ, unless two rollouts are the same."""
    where = difference(first, second, tolerance)
    expect(where is None, f"{cause} {where}")


def expect(condition: Any, cause: str) -> None:
    """As `assert`, which `python -O` would drop."""
    if not condition:
        raise AssertionError(cause)


def expect_finite(step: Readings, when: str) -> None:
    """Fail with the terms that hold NaN or infinity."""
    names = [name for name, values in step.items() if not np.isfinite(values).all()]
    expect(not names, f"{when}, these are not finite: {listed(names)}.")


def listed(names: Sequence[str]) -> str:
    """The first few, and how many more."""
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _flat(values: Any) -> np.ndarray:
    if isinstance(values, Mapping):
        values = tuple(values.values())
    if isinstance(values, tuple):
        return np.concatenate([np.empty(0), *map(_flat, values)])
    return np.ravel(values)


def _close(first: np.ndarray, second: np.ndarray, tolerance: float) -> bool:
    if np.array_equal(first, second):
        return True
    return bool(tolerance) and np.allclose(first, second, rtol=1e-7, atol=tolerance)

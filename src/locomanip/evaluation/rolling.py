"""Playing episodes of unequal length in a batch: each world takes the next seed when it is free."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from locomanip.core.nested import each_array
from locomanip.evaluation.agents import Agent

CPU_WORLDS = 32
"""More would mostly wait for the last episode."""


class Episode(NamedTuple):
    """How one went."""

    seed: int
    failure: str
    """Empty if it succeeded, or if the task knows no success."""
    truncated: bool
    seconds: float
    steps: list[dict[str, Any]]
    """If they were kept: each `observation`, with the `action` and `reward` that led to it."""


def play_seeds(
    env: Any, agent: Agent, next_seed: Callable[[], int | None], *, keep: bool = False
) -> Iterator[Episode]:
    """Episodes as they end, until none is running and `next_seed` gives None.

    `env` is a vector env with autoreset disabled.
    """
    host, worlds = env.loop.physics.numpy, range(env.num_envs)
    seeds: list[int | None] = [None] * env.num_envs
    steps: list[list[dict[str, Any]]] = [[] for _ in worlds]
    observation = each_array(host, env.reset(seed=0)[0])
    agent.start(env, env.num_envs)
    ended = np.ones(env.num_envs, bool)

    def note(world: int, **rows: np.ndarray) -> None:
        if keep and seeds[world] is not None:
            steps[world].append(
                each_array(lambda a: a[world].copy(), rows | {"observation": observation})
            )

    while True:
        new = [next_seed() if seed is None else None for seed in seeds]
        if (starting := ended | [seed is not None for seed in new]).any():
            observation = each_array(host, env.reset(seed=new, options={"reset_mask": starting})[0])
            agent.reset(starting)
            for world in np.flatnonzero(starting).tolist():
                seeds[world], steps[world] = new[world], []
                note(world)
        if all(seed is None for seed in seeds):
            return
        action = agent(observation)
        observation, reward, terminated, truncated, info = env.step(action)
        observation, reward = each_array(host, observation), host(reward)
        ended = host(terminated | truncated)
        for world in worlds:
            note(world, action=action, reward=reward)
            if ended[world] and (seed := seeds[world]) is not None:
                seconds = int(env.loop.state.steps[world]) * env.loop.state.dt
                failure = env.failures[info["failure"][world]] if "failure" in info else ""
                yield Episode(seed, failure, not terminated[world], seconds, steps[world])
                seeds[world] = None

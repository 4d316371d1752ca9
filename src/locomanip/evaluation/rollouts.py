"""Running one episode in each of many worlds, and averaging terms over it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np
from rich.console import Console
from rich.progress import Progress

from locomanip.core import Array, State, Term
from locomanip.core.random import first_seed
from locomanip.evaluation.agents import Agent

BATCH = 1024


@dataclass(frozen=True)
class Trial:
    """Who is evaluated, where, and on which worlds."""

    env_id: str
    agent: Agent
    seed: int
    env_kwargs: Mapping[str, Any]

    def run(
        self,
        episodes: int,
        measures: Mapping[str, Term],
        *,
        commands: np.ndarray | None = None,
        settle: float = 0.0,
        **protocol: Any,
    ) -> dict[str, np.ndarray]:
        """Each measure's mean over each episode, as (episodes, values), and who `survived`.

        Args:
            episodes: How many to run. Episode i is the same world whatever this number is.
            measures: Terms, read after the physics of each step and before commands change.
            commands: One fixed command per episode.
            settle: Seconds left out at the start, unless the episode ends within them.
            **protocol: For `gym.make_vec`.
        """
        means = {f"mean {name}": _Mean(term, settle) for name, term in measures.items()}
        kwargs = {**self.env_kwargs, **protocol, "critic_observations": means}
        size = 1 if self.agent.one_world_only else BATCH
        console = Console(stderr=True)
        batches = []
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            progress.add_task(f"Evaluating {self.env_id}", total=episodes)
            for first in range(0, episodes, size):
                worlds = min(size, episodes - first)
                command = None if commands is None else commands[first : first + worlds]
                env: Any = gym.make_vec(self.env_id, worlds, command=command, **kwargs)
                batches.append(self._play(env, first_seed("evaluate", self.seed) + first, progress))
                env.close()
        finals, survived = map(np.concatenate, zip(*batches, strict=True))
        result = {name: finals[:, env.layout["critic"][f"mean {name}"]] for name in measures}
        return result | {"survived": survived}

    def _play(self, env: Any, seed: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """The critic's last observation of each world's first episode, and whether it survived."""
        host = env.loop.physics.numpy
        observation, _ = env.reset(seed=seed)
        self.agent.start(env, env.num_envs)
        finals = np.zeros((env.num_envs, *env.state_space.shape))
        running, survived, ended = (np.full(env.num_envs, value) for value in (True, False, False))
        while running.any():
            observation, _, terminated, truncated, _ = env.step(self.agent(host(observation)))
            if ended.any():  # These worlds have just started again.
                self.agent.reset(ended)
            ended = host(terminated | truncated)
            if (finished := running & ended).any():
                finals[finished] = host(env.state())[finished]
                survived[finished] = ~host(terminated)[finished]
                running &= ~finished
            progress.advance(progress.task_ids[0], env.num_envs / env.max_episode_steps)
        return finals, survived


@dataclass(frozen=True, eq=False)
class _Mean:
    """A term's running mean over the episode. It starts again when `settle` seconds are over."""

    term: Term
    settle: float

    def __call__(self, state: State) -> Array:
        shape = state.constant(self, lambda: self.term(state).shape[1:] or (1,))
        return state.memory(self, *shape, update=self._update)

    def _update(self, state: State, mean: Array) -> Array:
        skipped = round(self.settle / state.dt)
        count = state.steps - skipped * (state.steps > skipped)
        return mean + (self.term(state).reshape(mean.shape) - mean) / count.clip(1, None)[:, None]

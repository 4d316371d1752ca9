"""Running one episode in each of many worlds, and averaging or recording terms over it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip.core import Array, Event, State, Term
from locomanip.core.nested import each_array
from locomanip.core.progress import progress_bar
from locomanip.core.random import first_seed
from locomanip.core.registry import task_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.conditions import under

BATCH = 1024


@dataclass(frozen=True)
class Peak:
    """A measure that `Trial.run` takes the largest value of, in place of the mean."""

    term: Term

    def __call__(self, state: State) -> Array:
        return self.term(state)


@dataclass(frozen=True)
class Trial:
    """Who is evaluated, where, and on which worlds."""

    env_id: str
    agent: Agent
    seed: int
    env_kwargs: Mapping[str, Any]
    left_out: tuple[Event, ...] = ()
    conditions: Mapping[str, float] = field(default_factory=dict)

    def make(self, worlds: int, **protocol: Any) -> Any:
        """A vector env with the user's arguments, then the protocol's, then the conditions."""
        kwargs = under(self.conditions, task_of(self.env_id), {**self.env_kwargs, **protocol})
        return gym.make_vec(self.env_id, worlds, **kwargs)

    def without(self, *kinds: Callable[[Event], bool]) -> dict[str, None]:
        """For `events=`: drops `left_out`, and the draws of these kinds, whatever their names."""
        return {
            name: None
            for name, event in task_of(self.env_id).randomization.items()
            if any(event is own for own in self.left_out) or any(kind(event) for kind in kinds)
        }

    def run(
        self,
        episodes: int,
        measures: Mapping[str, Term],
        *,
        commands: Any = None,
        settle: float = 0.0,
        **protocol: Any,
    ) -> dict[str, np.ndarray]:
        """Each measure's mean over each episode, as (episodes, values).

        Beside them are each episode's `return` and `length`, and whether it `survived`.

        Args:
            episodes: How many to run. Episode i is the same world whatever this number is.
            measures: Terms, read after the physics of each step and before commands change.
            commands: One fixed command per episode, or a dict of such rows.
            settle: Seconds left out at the start, unless the episode ends within them.
            **protocol: For `gym.make_vec`.
        """
        means = {name: _Mean(term, settle) for name, term in measures.items()}
        return self._run(episodes, means, commands, self.env_id, protocol, every_step=False)

    def record(
        self,
        episodes: int,
        measures: Mapping[str, Term],
        commands: Any = None,
        label: str | None = None,
        **protocol: Any,
    ) -> dict[str, np.ndarray]:
        """Each measure after each step, as (episodes, steps, values), and who `survived`.

        An episode that ends early repeats its last values. `commands` is the name of a preset,
        or a dict with a row per episode. `label` goes on the progress bar.
        """
        label = label or self.env_id
        return self._run(episodes, measures, commands, label, protocol, every_step=True)

    def _run(
        self,
        episodes: int,
        measures: Mapping[str, Term],
        commands: Any,
        label: str,
        protocol: Mapping[str, Any],
        *,
        every_step: bool,
    ) -> dict[str, np.ndarray]:
        """The measures are read as observations of the critic."""
        terms = {f"measure {name}": term for name, term in measures.items()}
        kwargs = {**protocol, "critic_observations": terms}
        size = 1 if self.agent.one_world_only else BATCH
        batches = []
        with progress_bar(f"Evaluating {label}", episodes) as advance:
            for first in range(0, episodes, size):
                worlds = min(size, episodes - first)
                command = _rows(commands, slice(first, first + worlds))
                env = self.make(worlds, command=command, **kwargs)
                spans = {name: env.layout["critic"][f"measure {name}"] for name in measures}
                seed = first_seed("evaluate", self.seed) + first
                batches.append(self._play(env, seed, spans, advance, every_step))
                env.close()
        return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}

    def _play(
        self,
        env: Any,
        seed: int,
        spans: Mapping[str, slice],
        advance: Callable[[float], None],
        every_step: bool,
    ) -> dict[str, np.ndarray]:
        """These columns of the critic in each world's first episode, and how that one went."""
        host = env.loop.physics.numpy
        if env.max_episode_steps is None:
            raise ValueError(f"To be scored, {self.env_id} needs a max_episode_steps.")
        observation, _ = env.reset(seed=seed)
        self.agent.start(env, env.num_envs)
        first = min((span.start for span in spans.values()), default=0)
        columns = slice(first, max((span.stop for span in spans.values()), default=0))
        earned, lengths = np.zeros((2, env.num_envs))
        last, track = np.zeros((env.num_envs, columns.stop - columns.start)), []
        running, survived, ended = (np.full(env.num_envs, value) for value in (True, False, False))
        while running.any():
            action = self.agent(each_array(host, observation))
            observation, reward, terminated, truncated, _ = env.step(action)
            earned += host(reward) * running
            lengths += running
            if ended.any():  # These worlds have just started again.
                self.agent.reset(ended)
            ended = host(terminated | truncated)
            finished = running & ended
            if (wanted := running if every_step else finished).any():
                last[wanted] = host(env.state())[wanted, columns]
            if every_step:
                track.append(last.astype(np.float32))
            survived[finished] = host(~env.loop.state.failed)[finished]
            running &= ~finished
            advance(env.num_envs / env.max_episode_steps)
        if every_step:
            last = np.stack(track + track[-1:] * (env.max_episode_steps - len(track)), 1)
        values = {name: last[..., s.start - first : s.stop - first] for name, s in spans.items()}
        return values | {"survived": survived, "return": earned, "length": lengths}


def _rows(commands: Any, episodes: slice) -> Any:
    if isinstance(commands, Mapping):
        return {name: rows[episodes] for name, rows in commands.items()}
    return commands[episodes] if isinstance(commands, np.ndarray) else commands


@dataclass(frozen=True, eq=False)
class _Mean:
    """A term's running mean or peak. It starts again when `settle` seconds are over."""

    term: Term
    settle: float

    def __call__(self, state: State) -> Array:
        shape = state.constant(self, lambda: self.term(state).shape[1:] or (1,))
        return state.memory(self, *shape, update=self._update)

    def _update(self, state: State, mean: Array) -> Array:
        skipped = round(self.settle / state.dt)
        count = state.steps - skipped * (state.steps > skipped)
        now, count = self.term(state).reshape(mean.shape), count.clip(1, None)[:, None]
        if isinstance(self.term, Peak):
            return state.xp.where(count == 1, now, state.xp.maximum(mean, now))
        return mean + (now - mean) / count

"""The step loop, written once for every backend and any number of worlds."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from locomanip.core.extras import require
from locomanip.core.loop.binding import Binding, Part
from locomanip.core.loop.building import Backend, build
from locomanip.core.loop.ops import check_finite
from locomanip.core.loop.snapshots import LAST_REWARDS
from locomanip.core.task import Task
from locomanip.physics import Array


class Loop:
    """Runs a task's terms over a batch of worlds. Its results are live arrays: copy to keep.

    A step is: action and step events; physics; terminations, rewards, commands, observations.
    With a controller, commands, its action, step events and physics repeat within that step.
    A reset is: model events; reset events; sensors; commands, observations. Resets work under a
    mask and nothing is read back, so a GPU replays each stretch of term code as a graph.
    """

    def __init__(
        self, task: Task, backend: Backend, *, privileged: bool, compile: bool = False
    ) -> None:
        self.task, self.privileged = task, privileged
        self.spec, self.fingerprint, bound = build(task, backend, privileged=privileged)
        self._bound, self.state, self.physics = bound, bound.state, bound.state.physics
        self.commands = bound.commands
        self.observers = {group: bound.observers[group] for group in ("actor", "critic")}
        scoring = bound.scoring
        self.reward, self.reward_terms = scoring.reward, scoring.reward_terms
        self.terminations = scoring.terminations
        self.diverged, self.diverged_count = scoring.diverged, scoring.diverged_count
        self._checks_values = self.physics.xp is np  # A GPU is not made to wait for them.

        fuse = _fuser(bound, compile=compile and self.physics.xp is np)
        between = Binding.after_physics, Binding.before_physics
        later = [fuse(step, *between) for step in range(1, task.control_steps)]
        self._control_steps = [fuse(0, Binding.begin), *later]
        self._reset_stages = [self.physics.fuse(stage) for stage in bound.resets.stages]
        self._score = fuse(task.control_steps, Binding.score)
        self._observe = fuse(0, Binding.observe)
        self.state.dry_run = None  # Only now, since a backend may run the ops that it fuses.
        self.diverged_count[:] = 0

    def step(self, action: Any, void: Array = False) -> None:
        """Advance all worlds. Those masked by `void` earn nothing and do not end."""
        self._bound.actions.take(action)
        self._bound.scoring.void[:] = void
        for prepare in self._control_steps:
            prepare()
            self.physics.step()
        self._score()
        self._observe()
        if self._checks_values:
            check_finite(self.reward_terms, self._bound.scoring.columns)
            self._check_observations()

    def reset(self, mask: Array = True, seeds: Sequence[int | None] | None = None) -> None:
        """Start a new episode in the masked worlds. The last step's reward and flags stay."""
        resets = self._bound.resets
        if seeds is not None:
            self.state.random.seed(seeds)
        resets.mask[:] = mask
        self.physics.reset(resets.mask)
        for stage in self._reset_stages:
            stage()
            if self._checks_values:
                resets.check_model()
            self.physics.forward(resets.mask)
        self._observe()
        if self._checks_values:
            self._check_observations()

    def critic_values(self) -> Array:
        """The critic's observation, which steps keep up to date only if `privileged`."""
        critic = self.observers["critic"]
        if not self.privileged:
            for op in critic.ops:
                op.run()
        return critic.values

    def arrays(self) -> dict[str, Array]:
        """Every live array that decides what happens next."""
        state = self.state
        return {
            **self.physics.arrays(),
            **self.commands.arrays(),
            **{f"memory {i}": memory for i, memory in enumerate(state.memories.values())},
            **{group: own.values for group, own in self._bound.observers.items()},
            "steps": state.steps,
            "curriculum": state.curriculum,
            "episode key": state.random.episode_key,
            "step key": state.random.step_key,
            "diverged count": self.diverged_count,
            LAST_REWARDS: self.reward_terms,
        }

    def close(self) -> None:
        """Free the worlds' memory and threads. Nothing of the loop may be used afterwards."""
        self._bound.release()
        vars(self).clear()

    def _check_observations(self) -> None:
        for observer in self._bound.observed:
            check_finite(observer.newest, observer.labelled)


def _fuser(bound: Binding, *, compile: bool) -> Callable[..., Callable[[], None]]:
    """From the number of a control step, and parts of it, to one callable that runs them."""
    fuse = bound.state.physics.fuse
    if compile:
        compiler = require("locomanip.core.compiling", extra="compile").Compiler(bound)
        return lambda step, *parts: fuse([op for part in parts for op in compiler.ops(part, step)])

    @cache
    def at_any_step(*parts: Part) -> Callable[[], None]:
        return fuse([op for part in parts for op in part(bound)])

    return lambda step, *parts: at_any_step(*parts)

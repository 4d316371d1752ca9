"""Whether a step ends the episode, and what it earns."""

from collections.abc import Mapping

import numpy as np

from locomanip.core.loop import ops
from locomanip.core.state import State
from locomanip.core.task import SUCCESS, Task, is_failure
from locomanip.core.terms import Term
from locomanip.physics import Array, Op


class Scoring:
    """Running `ops` fills these arrays, and the state's `terminated`, `failed` and `succeeded`."""

    def __init__(self, task: Task, state: State) -> None:
        physics, xp = state.physics, state.xp
        self._state = state
        self.reward = physics.zeros()
        self.reward_terms = physics.zeros(len(task.rewards))
        self.terminations = physics.zeros(len(task.terminations), dtype=xp.bool)
        self.diverged = physics.zeros(dtype=xp.bool)
        """Whether the physics blew up in any control step of this step."""
        self.diverged_count = physics.zeros(dtype=xp.int64)
        self.void = physics.zeros(dtype=xp.bool)
        """The worlds that are to earn nothing in this step, and not to end."""
        self.columns = {f"reward {name!r}": i for i, name in enumerate(task.rewards)}
        """Where each term lies in `reward_terms`, under the name that messages call it by."""

        self._unscored = physics.zeros(dtype=xp.bool)
        self._last_costs = physics.zeros(len(task.rewards))
        self._weights = physics.asarray([reward.weight for reward in task.rewards.values()])
        failing = [is_failure(name, term) for name, term in task.terminations.items()]
        self._failing = physics.asarray(failing, xp.bool)
        self._success = list(task.terminations).index(SUCCESS) if task.can_succeed else None
        rewards = {name: reward.term for name, reward in task.rewards.items()}
        self.ops = [
            *_by_column(state, "termination", task.terminations, self.terminations),
            Op("terminated", self._end),
            *_by_column(state, "reward", rewards, self.reward_terms),
            Op("reward", self._pay),
        ]

    def clear_divergence(self) -> None:
        """At the start of a step."""
        self.diverged[:] = False

    def note_divergence(self) -> None:
        """After the physics of each control step."""
        self.diverged |= self._state.physics.diverged

    def _end(self) -> None:
        state, diverged = self._state, self.diverged
        self._unscored[:] = diverged | self.void
        if state.any(self._unscored):
            diverged &= ~self.void
            self.diverged_count += diverged
            self.terminations &= ~self._unscored[:, None]
            begun = state.steps > state.task.control_steps
            self._last_costs[:] = self.reward_terms.clip(None, 0.0) * begun[:, None]
        state.terminated[:] = self.terminations.any(-1) | diverged
        state.failed[:] = (self.terminations & self._failing).any(-1) | diverged
        if self._success is not None:
            state.succeeded[:] = self.terminations[:, self._success] & ~state.failed

    def _pay(self) -> None:
        """A diverged world's state says nothing. It earns no bonus, and pays as a failure does.

        Each cost is the larger of that in the model's own state and that of the step before.
        """
        state, terms, last = self._state, self.reward_terms, self._last_costs
        terms *= self._weights * state.period
        if state.any(self._unscored):
            costs = state.xp.where((terms < last) & (terms > -np.inf), terms, last)
            state.put(terms, self.diverged, costs)
            state.put(terms, self.void, 0.0)
        self.reward[:] = terms.sum(-1)


def _by_column(state: State, kind: str, terms: Mapping[str, Term], table: Array) -> list[Op]:
    return [
        ops.store(state, f"{kind} {name!r}", term, table[:, column])
        for column, (name, term) in enumerate(terms.items())
    ]

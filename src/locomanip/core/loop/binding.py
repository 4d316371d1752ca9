"""A task's terms as ops on one batch of worlds, in the order in which they run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np

from locomanip.core.dry_run import DryRun
from locomanip.core.loop import ops
from locomanip.core.loop.actions import Actions
from locomanip.core.loop.commands import Commands
from locomanip.core.loop.observer import Observer
from locomanip.core.loop.resets import Resets
from locomanip.core.loop.scoring import Scoring
from locomanip.core.sensor import Sensor
from locomanip.core.state import State
from locomanip.core.task import Task
from locomanip.physics import Op, Physics


class Binding:
    """Making one is a dry run: it calls every term, and `asked` holds what they asked for.

    Memories are numbered in the order in which these calls first meet them, and snapshots hold
    them by number. So the order of the calls is part of the snapshot format.
    """

    def __init__(
        self, task: Task, physics: Physics, sensors: Mapping[Sensor, int], *, privileged: bool
    ) -> None:
        ops.check_moments(task)
        self.task, self.sensors, self.privileged, self.asked = task, sensors, privileged, DryRun()
        self.state = state = self._new_state(physics)
        self.actions = Actions(task, state)
        self.commands = Commands(task, state)
        self.scoring = Scoring(task, state)
        with np.errstate(all="ignore"), _naming_the_term(state):  # Sensors read zero here.
            self.observers = {
                group: self._new_observer(group, *terms) for group, terms in _groups(task).items()
            }
            groups = ("actor", "critic") if privileged else ("actor",)
            self.observed = [self.observers[group] for group in groups]
            """Those that every step and reset brings up to date."""
            self._call_every_term()

    def begin(self) -> list[Op]:
        """From the policy's action to the first physics of a step."""
        begin = Op("divergence", self.scoring.clear_divergence)
        return [begin, *self.actions.ops, *self.before_physics()]

    def before_physics(self) -> list[Op]:
        """The controller, if there is one, and the step events."""
        task, state = self.task, self.state
        events = ops.events(task, state, "step", ~state.physics.zeros(dtype=state.xp.bool))
        if not task.controller:
            return events
        senses = self.observers["controller"]
        act = ops.call(state, "The controller", task.controller.act, senses.values)
        return [*self.commands.ops, *senses.aging, *senses.ops, act, *events]

    def after_physics(self) -> list[Op]:
        """Time moves on, and memories with it."""
        updates = [
            ops.store(self.state, f"memory update {i}", update, memory, memory)._replace(
                name=f"The memory of {term}"
            )
            for i, (term, memory, update) in enumerate(self.state.updates)
        ]
        return [Op("divergence", self.scoring.note_divergence), Op("clock", self._tick), *updates]

    def score(self) -> list[Op]:
        """From the last physics of a step to its reward."""
        return self.after_physics() + self.scoring.ops + self.observers["actor"].aging

    def observe(self) -> list[Op]:
        """The end of a step, and of a reset. With a controller, `before_physics` draws commands."""
        commands = [] if self.task.controller else self.commands.ops
        return commands + [op for observer in self.observed for op in observer.ops]

    def parts(self) -> list[object]:
        """What holds the arrays of a step."""
        state = self.state
        scoring, observers = self.scoring, self.observers.values()
        return [
            self.actions,
            self.commands,
            scoring,
            *observers,
            state.random,
            state.physics,
            state,
        ]

    def release(self) -> None:
        """Ops and their owners refer to each other, and would linger until a garbage collection."""
        self.state.physics.wait()
        for part in (self.resets, *self.parts()):
            vars(part).clear()
        self.asked.claims.clear()

    def _new_state(self, physics: Physics) -> State:
        return State(self.task, physics, self.sensors, self.asked)

    def _new_observer(self, group: str, terms: Any, history: Any) -> Observer:
        return Observer(self.state, group, terms, history)

    def _tick(self) -> None:
        self.state.steps += 1
        self.state.random.next_step()

    def _call_every_term(self) -> None:
        self.resets = Resets(self.task, self.state)
        displays = self.task.displays.items()
        shown = [ops.call(self.state, f"display {name!r}", own.term) for name, own in displays]
        step = self.begin() + self.scoring.ops
        for op in chain(*self.resets.stages, self.observe(), step, shown):
            op.run()


Part = Callable[[Binding], list[Op]]
"""One of the methods that give a part of a step."""


def _groups(task: Task) -> dict[str, tuple[Any, ...]]:
    """The terms of each group of observations, and their history."""
    groups = {"actor": (task.observations, task.history), "critic": (task.critic_observations, ())}
    if own := task.controller:
        groups["controller"] = own.observations, own.history
    return groups


@contextmanager
def _naming_the_term(state: State) -> Iterator[None]:
    """Say which term does not fit the task, since the error itself seldom does."""
    try:
        yield
    except (ValueError, LookupError, AttributeError, TypeError) as error:
        if state.term in str(error):
            raise
        cause = error.args[0] if isinstance(error, KeyError) and error.args else error
        raise ValueError(f"{state.term} does not work in this task: {cause}") from error

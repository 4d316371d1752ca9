"""A task's terms as ops on one batch of worlds, in the order in which they run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain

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
        self._task, self.asked = task, DryRun()
        self.state = state = State(task, physics, sensors, self.asked)
        self.actions = Actions(task, state)
        self.commands = Commands(task, state)
        self.scoring = Scoring(task, state)
        with np.errstate(all="ignore"), _naming_the_term(state):  # Sensors read zero here.
            self.observers = _observers(task, state)
            groups = ("actor", "critic") if privileged else ("actor",)
            self.observed = [self.observers[group] for group in groups]
            """Those that every step and reset brings up to date."""
            self.resets = Resets(task, state)
            self._call_every_term()

    def first_control_step(self) -> list[Op]:
        """From the policy's action to the first physics of a step."""
        begin = Op("divergence", self.scoring.clear_divergence)
        return [begin, *self.actions.ops, *self._control()]

    def later_control_step(self) -> list[Op]:
        """From one physics to the next, within a step of a task that has a controller."""
        return self._after_physics() + self._control()

    def end_of_step(self) -> list[Op]:
        """From the last physics of a step to its results."""
        aging = self.observers["actor"].aging
        return self._after_physics() + self.scoring.ops + aging + self.observe()

    def observe(self) -> list[Op]:
        """The end of a step, and of a reset. A controller's commands are drawn in `_control`."""
        commands = [] if self._task.controller else self.commands.ops
        return commands + [op for observer in self.observed for op in observer.ops]

    def release(self) -> None:
        """Ops and their owners refer to each other, and would linger until a garbage collection."""
        self.state.physics.wait()
        parts = self.actions, self.commands, self.scoring, self.resets, *self.observers.values()
        for part in (*parts, self.state.physics, self.state):
            vars(part).clear()
        self.asked.claims.clear()

    def _control(self) -> list[Op]:
        """Before each physics: the controller, if there is one, and the step events."""
        task, state = self._task, self.state
        events = ops.events(task, state, "step", ~state.physics.zeros(dtype=state.xp.bool))
        if not task.controller:
            return events
        senses = self.observers["controller"]
        act = ops.call(state, "The controller", task.controller.act, senses.values)
        return [*self.commands.ops, *senses.aging, *senses.ops, act, *events]

    def _after_physics(self) -> list[Op]:
        """Time moves on, and memories with it."""
        updates = [
            ops.store(self.state, f"memory update {i}", update, memory, memory)._replace(
                name=f"The memory of {term}"
            )
            for i, (term, memory, update) in enumerate(self.state.updates)
        ]
        return [Op("divergence", self.scoring.note_divergence), Op("clock", self._tick), *updates]

    def _tick(self) -> None:
        self.state.steps += 1
        self.state.random.next_step()

    def _call_every_term(self) -> None:
        displays = self._task.displays.items()
        shown = [ops.call(self.state, f"display {name!r}", own.term) for name, own in displays]
        step = self.first_control_step() + self.scoring.ops
        for op in chain(*self.resets.stages, self.observe(), step, shown):
            op.run()


def _observers(task: Task, state: State) -> dict[str, Observer]:
    observers = {
        "actor": Observer(state, "actor", task.observations, task.history),
        "critic": Observer(state, "critic", task.critic_observations),
    }
    if own := task.controller:
        observers["controller"] = Observer(state, "controller", own.observations, own.history)
    return observers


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

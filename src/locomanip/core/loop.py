"""The step loop, written once for every backend and any number of worlds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import mujoco
import numpy as np

from locomanip.core import ops
from locomanip.core.commander import Commander
from locomanip.core.model_checks import POSITIVE, check_draws
from locomanip.core.observer import Observer
from locomanip.core.randomization import model_ops
from locomanip.core.sensor import Sensor
from locomanip.core.snapshots import LAST_REWARDS, fingerprint
from locomanip.core.state import State
from locomanip.core.task import SUCCESS, Task, is_failure
from locomanip.physics import Array, Op, Physics


class Loop:
    """Runs a task's terms over a batch of worlds. Its results are live arrays: copy to keep.

    A step is: action and step events; physics; terminations, rewards, commands, observations.
    With a controller, commands, its action, step events and physics repeat within that step.
    A reset is: model events; reset events; sensors; commands, observations. Resets work under a
    mask and nothing is read back, so a GPU replays each stretch of term code as a graph.
    """

    def __init__(
        self, task: Task, backend: Callable[[mujoco.MjModel], Physics], *, privileged: bool
    ) -> None:
        # Terms ask for sensors by reading them. So rehearse them all once to see what they read,
        # add that to the model, and bind them again.
        self.task, self.privileged = task, privileged
        self.spec = task.scene()
        if (root := self.spec.body(task.root)) and not root.joints:
            self.spec.compiler.fusestatic = False  # It would merge a fixed base into the world.
        self.spec.option.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_SENSOR)
        self._bind(backend(self.spec.compile()), {})
        if edits := self.state.scene_edits:
            for edit in edits:
                edit(self.spec)
            self._unbind()
            self._bind(backend(self.spec.compile()), {})
        sensors = {}
        for sensor in self.state.missing_sensors:
            sensors[sensor] = len(self.spec.sensors)
            sensor.add_to(self.spec)
        self._unbind()
        model = self.spec.compile()
        self.fingerprint = fingerprint(model)
        """Of the model as it was built, before any draw or edit."""
        stages = self._bind(backend(model), sensors)
        self._check_needs()
        self._control_steps, self._starts = (
            list(map(self.physics.fuse, own)) for own in stages[:2]
        )
        self._control_steps += self._control_steps[1:] * (task.control_steps - 2)
        self._score, self._observe = map(self.physics.fuse, stages[2])
        self.state.rehearsing = False
        self.diverged_count[:] = 0

    def step(self, action: Any, void: Array = False) -> None:
        """Advance all worlds. Those masked by `void` earn nothing and do not end."""
        self._take(action)
        self._void[:] = void
        for prepare in self._control_steps:
            prepare()
            self.physics.step()
        self._score()
        self._check_finite(self.reward_terms, self._reward_layout)
        self._check_observations()

    def reset(self, mask: Array = True, seeds: Sequence[int | None] | None = None) -> None:
        """Start a new episode in the masked worlds. The last step's reward and flags stay."""
        if seeds is not None:
            self.state.random.seed(seeds)
        self._mask[:] = mask
        self.physics.reset(self._mask)
        for start in self._starts:
            start()
            self._check_draws()
            self.physics.forward(self._mask)
        self._observe()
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
            **self.commander.arrays(),
            **{f"memory {i}": memory for i, memory in enumerate(state.memories.values())},
            **{group: own.values for group, own in (self.observers | self._inner).items()},
            "steps": state.steps,
            "curriculum": state.curriculum,
            "episode key": state.random.episode_key,
            "step key": state.random.step_key,
            "diverged count": self.diverged_count,
            LAST_REWARDS: self.reward_terms,
        }

    def close(self) -> None:
        """Free the worlds' memory and threads. Nothing of the loop may be used afterwards."""
        self._unbind()
        vars(self).clear()

    def _unbind(self) -> None:
        """Ops and their owners refer to each other, and would linger until a garbage collection."""
        self.physics.wait()
        observers = self.observers | self._inner
        for part in (self.physics, self.state, self.commander, *observers.values()):
            vars(part).clear()

    def _bind(self, physics: Physics, sensors: Mapping[Sensor, int]) -> list[list[list[Op]]]:
        """Allocate the results, then build and rehearse the stretches of term code.

        They are those before the physics of a first and a later control step, those of a reset,
        and those that finish a step and a reset.
        """
        task, xp = self.task, physics.xp
        self.physics = physics
        self.state = state = State(task, physics, sensors)
        self._nominal = {name: getattr(physics.model, name).copy() for name in POSITIVE}
        self._start = physics.asarray(state.linkages.start)
        self.reward = physics.zeros()
        self.reward_terms = physics.zeros(len(task.rewards))
        self.terminations = physics.zeros(len(task.terminations), dtype=xp.bool)
        self.diverged = physics.zeros(dtype=xp.bool)
        self.diverged_count = physics.zeros(dtype=xp.int64)
        self._last_costs = physics.zeros(len(task.rewards))
        self._weights = physics.asarray([reward.weight for reward in task.rewards.values()])
        self._reward_layout: dict[str, Any] = {
            f"reward {n!r}": i for i, n in enumerate(task.rewards)
        }
        self._failing = physics.asarray(
            [is_failure(*entry) for entry in task.terminations.items()], xp.bool
        )
        self._action = physics.zeros(state.action.shape[1])
        self._mask, self._void, self._unscored = (physics.zeros(dtype=xp.bool) for _ in range(3))

        with np.errstate(all="ignore"), _naming_the_term(state):  # Sensors read zero here.
            self.commander = Commander(state)
            self.observers = {
                "actor": Observer(state, "actor", task.observations, task.history),
                "critic": Observer(state, "critic", task.critic_observations),
            }
            groups = self.observers if self.privileged else ["actor"]
            self._observed = [self.observers[group] for group in groups]
            observe = [op for group in self._observed for op in group.ops]
            control, self._inner = ops.events(state, "step", ~self._mask), {}
            if own := task.controller:
                inner = Observer(state, "controller", own.observations, own.history)
                acting = ops.call(state, "The controller", own.act, inner.values)
                control = [*self.commander.ops, *inner.aging, *inner.ops, acting, *control]
                self._inner["controller"] = inner
            else:
                observe = self.commander.ops + observe
            act = [Op("action history", self._begin), ops.call(state, "action", task.action)]
            score = [
                *self._columns("termination", task.terminations, self.terminations),
                Op("terminated", self._end),
                *self._columns(
                    "reward", {name: r.term for name, r in task.rewards.items()}, self.reward_terms
                ),
                Op("reward", self._pay),
            ]
            start = self._start_ops()
            if posed := ops.events(state, "posed", self._mask):
                posed.append(Op("model constants", lambda: physics.set_const(self._mask)))
            shown = [ops.call(state, f"display {n!r}", d.term) for n, d in task.displays.items()]
            for op in (*start, *posed, *observe, *act, *control, *score, *shown):
                op.run()

        updates = [
            ops.store(state, f"memory update {i}", update, memory, memory)._replace(
                name=f"The memory of {term}"
            )
            for i, (term, memory, update) in enumerate(state.updates)
        ]
        after, aging = [Op("clock", self._tick), *updates], self.observers["actor"].aging
        return [
            [act + control, after + control][: task.control_steps],
            [*filter(None, (start, posed))],
            [after + score + aging + observe, observe],
        ]

    def _start_ops(self) -> list[Op]:
        """Those of a reset, before its sensors are up to date."""
        state, mask = self.state, self._mask
        start = [Op("clear", self._clear)]
        if prepare := getattr(self.task.action, "start", None):
            start.append(ops.call(state, "action", prepare, mask))
        events = ops.events(state, "reset", mask)
        if events and state.linkages.exist:
            events.append(Op("Closing the robot's loops", self._close_loops, eager=True))
        return start + model_ops(state, mask) + events

    def _check_needs(self) -> None:
        for what, term in self.state.needed.items():
            if what not in self.state.provided:
                raise ValueError(
                    f"{term} needs {what}, which no term sets. "
                    f"The events are: {', '.join(self.task.events) or 'none'}."
                )

    def _columns(self, kind: str, terms: Mapping[str, Any], table: Array) -> list[Op]:
        return [
            ops.store(self.state, f"{kind} {name!r}", term, table[:, column])
            for column, (name, term) in enumerate(terms.items())
        ]

    def _take(self, action: Any) -> None:
        """Check the action before anything changes, so that the env survives a bad one."""
        action = self.physics.asarray(action)
        if action.shape != self._action.shape:
            raise ValueError(
                f"Expected actions of shape {tuple(self._action.shape)}, got {tuple(action.shape)}."
            )
        if self.physics.xp.isnan(action).any():
            worlds = np.flatnonzero(np.isnan(self.physics.numpy(action)).any(-1))
            raise ValueError(f"The action holds NaN, first in world {worlds[0]}.")
        self._action[:] = action

    def _check_draws(self) -> None:
        if self.physics.xp is np:
            check_draws(self.physics.model, self.state.fields, self._nominal)

    def _check_observations(self) -> None:
        for observer in self._observed:
            self._check_finite(observer.newest, observer.labelled)

    def _check_finite(self, values: Array, layout: Mapping[str, Any]) -> None:
        """Name a term that gives NaN or infinity. A GPU is not made to wait for this."""
        if self.physics.xp is np and not (finite := np.isfinite(values)).all():
            name = next(name for name, span in layout.items() if not finite[:, span].all())
            raise ValueError(f"{name} is not finite in world {finite.all(1).argmin()}.")

    def _begin(self) -> None:
        self.diverged[:] = False
        actions = self.state.actions
        actions[:, 2] = actions[:, 1]
        actions[:, 1] = actions[:, 0]
        actions[:, 0] = self._action.clip(-1.0, 1.0)

    def _tick(self) -> None:
        self.diverged |= self.physics.diverged
        self.state.steps += 1
        self.state.random.next_step()

    def _end(self) -> None:
        diverged = self.diverged
        self._unscored[:] = diverged | self._void
        if self.state.any(self._unscored):
            diverged &= ~self._void
            self.diverged_count += diverged
            self.terminations &= ~self._unscored[:, None]
            begun = self.state.steps > self.task.control_steps
            self._last_costs[:] = self.reward_terms.clip(None, 0.0) * begun[:, None]
        self.state.terminated[:] = self.terminations.any(-1) | diverged
        self.state.failed[:] = (self.terminations & self._failing).any(-1) | diverged
        if SUCCESS in self.task.terminations:
            success = self.terminations[:, list(self.task.terminations).index(SUCCESS)]
            self.state.succeeded[:] = success & ~self.state.failed

    def _pay(self) -> None:
        """A diverged world's state says nothing. It earns no bonus, and pays as a failure does.

        Each cost is the larger of that in the model's own state and that of the step before.
        """
        self.reward_terms *= self._weights * self.state.period
        if self.state.any(self._unscored):
            terms, last = self.reward_terms, self._last_costs
            costs = self.physics.xp.where((terms < last) & (terms > -np.inf), terms, last)
            self.state.put(terms, self.diverged, costs)
            self.state.put(terms, self._void, 0.0)
        self.reward[:] = self.reward_terms.sum(-1)

    def _clear(self) -> None:
        state, mask = self.state, self._mask
        state.random.next_episode(mask)
        for array in (state.steps, *state.memories.values()):
            state.put(array, mask, 0)
        if state.linkages.exist:
            state.put(state.qpos, mask, self._start)
        else:  # A model event may have moved the others' `qpos0`.
            state.put(state.qpos, mask, state.pose, state.joint_qpos)

    def _close_loops(self) -> None:
        qpos = self.physics.numpy(self.state.qpos).astype(float)
        for world in np.flatnonzero(self.physics.numpy(self._mask)):
            self.state.linkages.close(qpos[world])
        self.state.put(self.state.qpos, self._mask, self.physics.asarray(qpos))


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

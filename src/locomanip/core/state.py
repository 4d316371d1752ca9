"""What a term sees: the state of a batch of worlds, and the tools to work on it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS

from locomanip.core.dry_run import DryRun
from locomanip.core.model.checks import check_robot
from locomanip.core.model.linkages import Linkages
from locomanip.core.model.symmetry import Symmetry
from locomanip.core.names import by_pattern
from locomanip.core.random import Random
from locomanip.core.sensor import Sensor
from locomanip.core.slots import Slots
from locomanip.physics import Array, Physics

_T = TypeVar("_T")
Update = Callable[["State", Array], Array]


class _Slotted(Protocol):
    def slots(self, state: "State") -> Slots: ...


class TaskInfo(Protocol):
    """The part of a `Task` that terms read. It is declared here, since a task is made of terms."""

    @property
    def root(self) -> str: ...
    @property
    def pose(self) -> Mapping[str, float]: ...
    @property
    def substeps(self) -> int: ...
    @property
    def control_steps(self) -> int: ...
    @property
    def noise(self) -> float: ...
    @property
    def refinement(self) -> float: ...
    @property
    def action(self) -> _Slotted: ...
    @property
    def commands(self) -> Mapping[str, _Slotted]: ...
    @property
    def terminations(self) -> Mapping[str, object]: ...


class _Commands(dict[str, Array]):
    def __missing__(self, name: str) -> Array:
        raise KeyError(f"The task has no command {name!r}. It has: {', '.join(self) or 'none'}.")


class State:
    """The argument of every term. All arrays have one row per world, and are updated in place.

    Terms use only what NumPy and torch share: operators, slices, `.sum(-1)`, and functions of
    `state.xp` such as `exp`, `where`, `clip` and `amax`.
    """

    def __init__(
        self, task: TaskInfo, physics: Physics, sensors: Mapping[Sensor, int], dry_run: DryRun
    ) -> None:
        """`sensors` has the id of the first MuJoCo sensor that was added for each request."""
        self.task = task
        self.physics = physics
        self.xp = physics.xp
        """The array namespace: `numpy` or `torch`."""
        self.model = physics.model
        self.num_worlds = physics.num_worlds
        self.dt: float = self.model.opt.timestep * task.substeps
        """The length of a control step in seconds."""
        self.period = self.dt * task.control_steps
        """The length of a step of the env in seconds: `dt`, unless the task has a controller."""
        self.random = Random(physics)
        self.term = ""
        """The name of the term that is running."""
        self.dry_run: DryRun | None = dry_run
        """Collects what terms ask for while the env is built. Afterwards it is None."""
        self.memories: dict[Hashable, Array] = {}
        self.updates: list[tuple[str, Array, Update]] = []
        """Each memory that has an `update`, after the name of the term that gave it."""
        self.fields: dict[str, Array] = {}
        self._draws = 0
        self._constants: dict[Hashable, Any] = {}
        self._readings = {own: own.views(physics, first) for own, first in sensors.items()}

        self.qpos, self.qvel = physics.data("qpos"), physics.data("qvel")
        self._qacc = physics.data("qacc_warmstart")
        check_robot(self.model, task.root, task.pose)
        joints = [self.model.joint(name) for name in task.pose]
        self.joint_qpos = self.index([joint.qposadr[0] for joint in joints])
        self.joint_dofs = self.index([joint.dofadr[0] for joint in joints])
        self.pose = self.array(tuple(task.pose.values()))
        """The default joint angles, (joints,)."""
        self.linkages = Linkages(self.model, task.pose)
        self.symmetry = Symmetry(self.model, task.root, self.linkages.start)

        self.steps = physics.zeros(dtype=self.xp.int64)
        """Control steps since the episode began."""
        self.terminated = physics.zeros(dtype=self.xp.bool)
        """Whether this step ends the episode. Rewards may read it."""
        self.succeeded = physics.zeros(dtype=self.xp.bool)
        """Whether it ends with the termination `success` and no failure."""
        self.failed = physics.zeros(dtype=self.xp.bool)
        """Whether it ends with a failure, which a divergence is too."""
        self.curriculum = physics.asarray([1.0])
        """From 0, the easiest, to 1, the task itself."""
        self.commands = _Commands(
            (name, physics.zeros(len(command.slots(self).names)))
            for name, command in task.commands.items()
        )
        self.held = _Commands((name, values + np.nan) for name, values in self.commands.items())
        """The commands that the user holds, and NaN where there are none."""
        self.actions = self.memory(State, 3, len(task.action.slots(self).names))
        """The last three actions, newest first, clipped to [-1, 1]: (worlds, 3, actions)."""
        self.action = self.actions[:, 0]

    @property
    def joint_pos(self) -> Array:
        """The robot's joint angles, in the order of `task.pose`."""
        return self.qpos[:, self.joint_qpos]

    @property
    def joint_vel(self) -> Array:
        """The robot's joint speeds."""
        return self.qvel[:, self.joint_dofs]

    @property
    def joint_acc(self) -> Array:
        """The robot's joint accelerations in the last physics substep."""
        return self._qacc[:, self.joint_dofs]

    def data(self, name: str) -> Array:
        """A state field of `MjData`, such as `ctrl` or `xfrc_applied`."""
        return self.constant((State.data, name), lambda: self.physics.data(name))

    def field(self, name: str) -> Array:
        """Each world's values of an `MjModel` field.

        Only `"model"` events may write to it, unless MuJoCo derives nothing from it. A `"posed"`
        event may also shrink a geom, since the bounds that MuJoCo Warp keeps still hold it.
        """
        if name not in self.fields:
            self._request(f"the model field {name!r}")
            if name not in MODEL_FIELDS or not hasattr(self.model, name):
                raise ValueError(f"{name!r} is not a field of MjModel that can vary by world.")
            self.fields[name] = self.physics.field(name)
        return self.fields[name]

    def read(self, sensor: Sensor, *, substeps: bool = False) -> Array:
        """A sensor's reading, or with `substeps` one per physics substep along axis 1.

        Poses and velocities are current. Forces are those that acted in the last substep.
        """
        if sensor not in self._readings:
            self._request(f"the sensor {sensor.kind} of {sensor.objects}").sensors.append(sensor)
            blank = self.physics.zeros(self.task.substeps, *sensor.shape)
            self._readings[sensor] = blank[:, -1], blank
        return self._readings[sensor][substeps]

    def edit_scene(self, edit: Callable[[mujoco.MjSpec], None]) -> None:
        """Have the scene changed while the env is built. Then the dry run starts again."""
        self._request("a change of the scene").scene_edits.append(edit)

    def need(self, what: str) -> None:
        """Refuse to build the env unless some term says that it `provides` this."""
        if self.dry_run:
            self.dry_run.needed.setdefault(what, self.term)

    def provide(self, what: str) -> None:
        """Called by a term that sets what other terms `need`."""
        if self.dry_run:
            self.dry_run.provided.add(what)

    def memory(
        self, key: Hashable, *shape: int, update: Update | None = None, dtype: Any = None
    ) -> Array:
        """An array of shape (worlds, *shape) that lasts for an episode and starts at zero.

        With `update`, it becomes `update(state, memory)` after the physics of each control step,
        however many terms read it. Terms that use the same key share it, and so have to agree on
        its shape and its update. The key that no one else can choose by chance is the term itself:
        its function, or `self`. With `state.term` beside it, two equal terms keep a memory each.
        """
        memory = self.memories.get(key)
        if memory is None:
            self._request(f"the memory {key!r}")
            memory = self.memories[key] = self.physics.zeros(*shape, dtype=dtype)
        if self.dry_run:
            if shape or ("shape", key) not in self.dry_run.claims:  # A reader may leave it out.
                self.dry_run.claim(self.term, "shape", key, tuple(map(int, shape)))
            if update is not None and self.dry_run.claim(self.term, "update", key, update):
                term, draws = self.term, self._draws
                update(self, memory)  # It may ask for sensors and memories of its own.
                self.term, self._draws = term, draws
                self.updates.append((term, memory, update))
        return memory

    def uniform(self, low: Array, high: Array, size: int = 1) -> Array:
        """(worlds, size) random numbers from each world's own stream. Bounds may be tuples."""
        if isinstance(low, tuple | list):
            low = self.array(tuple(low))
        if isinstance(high, tuple | list):
            high = self.array(tuple(high))
        self._draws += 1
        return low + (high - low) * self.random.draw(self.term, self._draws, size)

    def every(self, low: float, high: float) -> Array:
        """A mask that is set at an episode's start and then after each `low` to `high` seconds."""
        due = self.memory((State.every, self.term, low, high))
        fires = self.steps >= due
        if self.any(fires):
            wait = low + (high - low) * self.random.draw(self.term, 0, 1)[:, 0]
            self.put(due, fires, self.steps + self.xp.round(wait / self.dt))
        return fires

    def on_beat(self, seconds: float, ahead: int = 0) -> Array:
        """A mask that is set at an episode's start and then every `seconds`, in whole steps.

        It is also set in the `ahead` control steps before each beat.
        """
        return -self.steps % self.steps_in(seconds) <= ahead

    def steps_in(self, seconds: float) -> int:
        """The nearest number of control steps, and at least one."""
        return max(round(seconds / self.dt), 1)

    def with_previous(self, key: Hashable, term: Callable[["State"], Array]) -> tuple[Array, Array]:
        """A term's value after this step and after the one before. Both start at zero."""
        if self.dry_run:
            self.dry_run.claim(self.term, "term", key, term)
        if (pair := self.memories.get(key)) is None:
            pair = self.memory(
                key,
                2,
                *term(self).shape[1:],
                update=lambda state, old: state.xp.stack((term(state), old[:, 0]), 1),
            )
        return pair[:, 0], pair[:, 1]

    def where(self, mask: Array, function: Callable[..., Array], *arrays: Array) -> Array:
        """`function(*arrays)` in the masked rows and zero in the others, which a CPU skips."""
        return self.physics.where(mask, function, *arrays)

    def any(self, mask: Array) -> bool:
        """False only if `mask` is empty, so that the rest of a term can be skipped."""
        return self.dry_run is not None or self.physics.any(mask)

    def put(self, array: Array, mask: Array, value: Array, columns: Any = slice(None)) -> None:
        """`array[mask] = value[mask]`, or only some columns of it, without reading the mask."""
        index = (slice(None), columns)[: array.ndim]
        if isinstance(columns, slice):
            self.physics.put(array[index], mask, value)
        else:  # Scattered columns come as a copy.
            self.physics.put(part := array[index], mask, value)
            array[index] = part

    def constant(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """The result of `make()`, which is called once per key. Use it for look-ups by name."""
        if self.dry_run and isinstance(key, str):
            self.dry_run.claim(self.term, "value", key, make)
        if key not in self._constants:
            self._constants[key] = make()
        return self._constants[key]

    def array(self, values: tuple[Any, ...]) -> Array:
        """A tuple of numbers as an array on the device, made once."""
        return self.constant(values, lambda: self.physics.asarray(values))

    def per_joint(self, values: Mapping[str, float]) -> Array:
        """(joints,) values from name patterns, as in `{"knee": 0.6, "wrist": 0.3}`."""
        return self.constant(
            tuple(values.items()),
            lambda: self.array(tuple(by_pattern(values, self.task.pose).values())),
        )

    def index(self, ids: Sequence[int]) -> Any:
        """An index for these columns: a slice if they are adjacent. Keep it in a `constant`."""
        if np.array_equal(ids, np.arange(len(ids)) + ids[0]):
            return slice(int(ids[0]), int(ids[-1]) + 1)
        return self.physics.asarray(np.array(ids), self.xp.int64)

    def enter(self, term: str) -> None:
        """Called by the loop before each term, to give it its own random stream."""
        self.term, self._draws = term, 0

    def _request(self, what: str) -> DryRun:
        """The dry run, which is the only time to ask for something new."""
        if not self.dry_run:
            raise RuntimeError(
                f"{self.term} asked for {what} only after the env was built. "
                "A term must ask for the same sensors, fields and memories on every call."
            )
        return self.dry_run

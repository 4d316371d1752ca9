"""What the step loop needs from a physics backend."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import mujoco
import numpy as np

Array: TypeAlias = Any
"""A NumPy array on the CPU backends, a torch tensor on MuJoCo Warp. Worlds run along axis 0."""

MAX_SPEED = 1e3
"""A world with a joint faster than this (m/s or rad/s) has diverged, even if it is still finite."""
MAX_SPIN = 1e6
"""The same for the turning of a loose object, which one blow can take past that."""


def speed_limits(model: mujoco.MjModel) -> np.ndarray:
    """One of those for each degree of freedom."""
    limits = np.full(model.nv, MAX_SPEED)
    for joint in np.flatnonzero(model.jnt_type == mujoco.mjtJoint.mjJNT_FREE):
        first = model.jnt_dofadr[joint]
        if model.tree_dofnum[model.dof_treeid[first]] == 6:
            limits[first + 3 : first + 6] = MAX_SPIN
    return limits


class Op(NamedTuple):
    """A piece of array code that works in place, with the name that messages call it by."""

    name: str
    run: Callable[[], None]
    eager: bool = False
    """Keeps it out of CUDA graphs and compiled code."""


class Physics(ABC):
    """Worlds that share a model and advance together.

    Every array handed out is live: it is allocated once and then updated in place.
    The defaults here are those of a NumPy backend.
    """

    xp: Any = np
    device: Any = "cpu"
    dtype: Any = np.float64
    threads = 1

    sensordata: Array
    """(worlds, values). Position and velocity sensors describe the current state."""
    history: Array
    """(worlds, substeps, values): all sensors during each substep of the last step."""
    diverged: Array
    """(worlds,): which worlds blew up in the last step. They are put in the model's own state."""

    def __init__(self, model: mujoco.MjModel, num_worlds: int, substeps: int) -> None:
        self.model = model
        self.num_worlds = num_worlds
        self.substeps = substeps
        self.speed_limits = self.asarray(speed_limits(model))
        self.history = self.zeros(substeps, model.nsensordata)
        self.diverged = self.zeros(dtype=self.xp.bool)

    @abstractmethod
    def data(self, name: str) -> Array:
        """A state field of `MjData` (`qpos`, `ctrl`, `xfrc_applied`, ...), one row per world."""

    @abstractmethod
    def field(self, name: str) -> Array:
        """A field of `MjModel`, which from now on has its own values in each world."""

    @abstractmethod
    def step(self) -> None:
        """Advance by `substeps`, then bring position and velocity sensors up to date."""

    @abstractmethod
    def reset(self, mask: Array) -> None:
        """Put the masked worlds in the model's own state."""

    @abstractmethod
    def forward(self, mask: Array) -> None:
        """Recompute the sensors of the masked worlds, whose state was written by hand."""

    @abstractmethod
    def arrays(self) -> dict[str, Array]:
        """Every live array that a snapshot has to hold."""

    @abstractmethod
    def host(self, world: int) -> tuple[mujoco.MjModel, mujoco.MjData]:
        """One world as MuJoCo's own structures, ready to draw."""

    @cached_property
    def _host_world(self) -> tuple[mujoco.MjModel, mujoco.MjData]:
        """Where a batch puts one world for `host`."""
        return copy.copy(self.model), mujoco.MjData(self.model)

    def set_const(self, mask: Array) -> None:  # noqa: B027
        """Recompute what MuJoCo derives from the masked worlds' model fields, if that is cheap."""

    def restored(self) -> None:  # noqa: B027
        """Catch up after `arrays()` were overwritten."""

    def wait(self) -> None:  # noqa: B027
        """Return once the device has finished its work, and report what went wrong in it."""

    def can_vary(self, name: str) -> bool:
        """Whether this backend's physics reads the model field `name` per world."""
        return True

    def fuse(self, ops: Sequence[Op]) -> Callable[[], None]:
        """Return one callable that runs `ops` in order, as fast as this backend can."""
        runs = [op.run for op in ops]

        def run_all() -> None:
            for run in runs:
                run()

        return run_all

    def any(self, mask: Array) -> bool:
        """Whether `mask` may select a world. A device that cannot cheaply tell says yes."""
        return bool(np.count_nonzero(mask))

    def put(self, array: Array, mask: Array, value: Array) -> None:
        """`array[mask] = value[mask]`, where `value` broadcasts to the array."""
        per_world = getattr(value, "ndim", 0) == array.ndim and len(value) == len(array)
        array[mask] = value[mask] if per_world else value

    def where(self, mask: Array, function: Callable[..., Array], *arrays: Array) -> Array:
        """`function(*arrays)` in the masked rows, and zero in the others."""
        if mask.all():
            return function(*arrays)
        rows = function(*(array[mask] for array in arrays))
        result = np.zeros((len(mask), *rows.shape[1:]), rows.dtype)
        result[mask] = rows
        return result

    def zeros(self, *shape: int, dtype: Any = None) -> Array:
        """Zeros of shape (worlds, *shape)."""
        size = (self.num_worlds, *shape)
        return self.xp.zeros(size, dtype=dtype or self.dtype, device=self.device)

    def asarray(self, values: Any, dtype: Any = None) -> Array:
        """`values` on this backend's device."""
        return self.xp.asarray(values, dtype=dtype or self.dtype, device=self.device)

    def copy(self, array: Array) -> Array:
        """A copy that later steps leave alone."""
        return array.copy()

    def numpy(self, array: Array) -> np.ndarray:
        """A copy on the host."""
        return np.array(array)

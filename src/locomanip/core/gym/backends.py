"""Choosing the physics for a vector env, and checking that it fits."""

import re
from collections.abc import Callable
from functools import partial

import mujoco

from locomanip.core.checks import check_count
from locomanip.core.extras import require
from locomanip.core.loop import Loop
from locomanip.core.task import Task
from locomanip.physics import Physics, room
from locomanip.physics.cpu import CpuBatch

MAX_WORLDS = 262_144
MAX_THREADS = 1024
PEAK_OVER_KEPT = 3
"""While an env is built and stepped, it takes up to so many times the arrays that it keeps."""


def select_backend(
    task: Task,
    num_worlds: int,
    device: str,
    num_threads: int | None,
    max_contacts: int | None,
    max_constraints: int | None,
) -> Callable[[mujoco.MjModel], Physics]:
    """A function from a model to its batch of worlds on `device`."""
    check_count("num_envs", num_worlds, MAX_WORLDS)
    own = _bytes_per_world(task) if num_worlds > room.UNCHECKED_WORLDS else 0
    shape = {"num_worlds": int(num_worlds), "substeps": task.substeps}
    if device == "cpu":
        if num_threads is not None:
            check_count("num_threads", num_threads, MAX_THREADS)
        if own:
            room.require_room(num_worlds, lambda count: count * own, room.free_host_bytes(), "cpu")
        return partial(CpuBatch, **shape, num_threads=num_threads or 0)
    if not re.fullmatch(r"cuda(:\d+)?|warp-cpu", device):
        raise ValueError(f"device must be 'cpu', 'cuda', 'cuda:N' or 'warp-cpu', not {device!r}.")
    return partial(
        require("locomanip.physics.gpu", extra="gpu").WarpBatch,
        **shape,
        device=device.removeprefix("warp-"),
        max_contacts=max_contacts or task.max_contacts,
        max_constraints=max_constraints or task.max_constraints,
        term_bytes=own,
    )


def _bytes_per_world(task: Task) -> int:
    one = partial(CpuBatch, num_worlds=1, substeps=task.substeps, num_threads=1)
    arrays = Loop(task, one, privileged=True).arrays().values()
    images = sum(3 * image.width * image.height for image in task.images.values())
    return PEAK_OVER_KEPT * (sum(array.nbytes for array in arrays) + images)

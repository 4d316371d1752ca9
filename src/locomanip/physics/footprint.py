"""How much memory a batch takes on MuJoCo Warp, found without compiling a kernel.

A step's scratch arrays can be three times the data. MuJoCo Warp has no public way to size them,
so this calls the private functions that allocate them.
"""

import dataclasses
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import mujoco
import mujoco_warp as mjw
import warp as wp
from mujoco_warp._src import collision_convex, collision_driver, solver

_SMALL_SCRATCH = 0.25
"""For the integrator, sensors and contact lists, as a share of the data."""


def footprint(
    model: mujoco.MjModel, buffers: dict[str, int], device: wp.Device
) -> Callable[[int], int]:
    """A function from a number of worlds to the bytes of their data and scratch on `device`."""
    with wp.ScopedDevice("cpu"):
        m = mjw.put_model(model)
        one, two = (_sizes(m, mjw.make_data(model, count, **buffers)) for count in (1, 2))
    data, solving, colliding = (more - less for less, more in zip(one, two, strict=True))
    each, contacts = round((1 + _SMALL_SCRATCH) * data) + solving, buffers["nconmax"]

    def of(worlds: int) -> int:
        # A GPU only keeps scratch for as many contacts as it works on at once.
        d = SimpleNamespace(naccdmax=worlds * contacts, ncollision=SimpleNamespace(device=device))
        at_once = collision_convex._ccd_scratch_rows(m, d)
        return worlds * each + colliding * at_once // contacts

    return of


def _sizes(m: mjw.Model, d: mjw.Data) -> list[int]:
    scratch = solver.create_solver_context(m, d), collision_driver.prepare_collision_context(m, d)
    return [_bytes(arrays) for arrays in (d, *scratch)]


def _bytes(data: Any) -> int:
    if dataclasses.is_dataclass(data):
        return sum(map(_bytes, vars(data).values()))
    return data.capacity if isinstance(data, wp.array) else 0

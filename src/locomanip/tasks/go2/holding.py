"""`holding=`: the Go2 starts with something between its pads, held by friction alone."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import mujoco
import numpy as np

from locomanip.commands import WIDTH
from locomanip.core import Task
from locomanip.events import LimitSpin, StartInGrip
from locomanip.robots import go2_d1
from locomanip.robots.meshes import Mesh, add_mesh, thin_axes

HELD = "held"
"""The name of the object's body and geom."""
MASS = 0.02
SQUEEZE = 0.005
"""How much less than the object's width the fingers aim for, in m. That is about 5 N."""
MARKER_RADIUS, MARKER_LENGTH, MARKER_TILT = 0.0085, 0.12, math.radians(55)
PAD_HALF_SIZE = (0.033, 0.0125)
PALM = 0.045
"""How far an object may reach back from the middle of the pads, in m."""


def holding(task: Task, thing: object) -> Task:
    """`thing` is `"marker"`, a `Mesh`, the path of one, or None."""
    if thing is None:
        return task
    if isinstance(thing, dict) and set(thing) == {"path", "scale"}:  # A `Mesh`, from JSON.
        thing = Mesh(**thing)
    if thing == "marker":
        mesh, width = None, 2 * MARKER_RADIUS
    elif isinstance(thing, Mesh | PathLike) or (isinstance(thing, str) and "." in thing):
        mesh, width = _gripped(thing if isinstance(thing, Mesh) else Mesh(thing))
    else:
        raise ValueError(f"holding must be 'marker', or an STL or OBJ file, not {thing!r}.")
    grip: Any = task.commands[WIDTH]
    return replace(
        task,
        scene=partial(_scene, task.scene, mesh),
        commands={**task.commands, WIDTH: replace(grip, width=width - SQUEEZE)},
        events={
            **task.events,
            "grip": StartInGrip(HELD, go2_d1.GRIPPER, go2_d1.FINGERS, width),
            "spin": LimitSpin(),
        },
    )


def _gripped(source: Mesh) -> tuple[Any, float]:
    """The mesh in the gripper's frame, upright with its thinnest side across, and its width."""
    mesh = source.load()
    axes = thin_axes(mesh)[[1, 0, 2]]
    axes[0] *= np.linalg.det(axes)
    mesh.vertices = mesh.vertices @ axes.T
    mesh.vertices = mesh.vertices - mesh.bounds.mean(0)
    mesh.apply_translation((max(mesh.extents[0] / 2 - PALM, 0.0), 0.0, 0.0))
    surface = mesh.convex_hull.sample(20_000, seed=0)
    across = surface[(abs(surface[:, ::2]) <= PAD_HALF_SIZE).all(1), 1]
    if (width := float(np.ptp(across))) > go2_d1.OPENING:
        raise ValueError(
            f"{source.path} is {width:.3g} m thick, but the gripper opens to {go2_d1.OPENING:g} m. "
            "If it is not in metres, pass Mesh(path, scale=...), with 0.001 for millimetres."
        )
    mesh.apply_translation((0.0, -across.min() - width / 2, 0.0))
    return mesh, width


def _scene(robot: Callable[[], mujoco.MjSpec], mesh: Any) -> mujoco.MjSpec:
    spec = robot()
    body = spec.worldbody.add_body(name=HELD, pos=(1.0, 0.0, 0.5))
    body.add_freejoint(name=HELD)
    geom = body.add_geom(name=HELD, mass=MASS, contype=2, conaffinity=1, rgba=(0.1, 0.4, 0.9, 1))
    geom.friction[0] = 0.3
    if mesh is None:
        tip = np.array([math.cos(MARKER_TILT), 0.0, -math.sin(MARKER_TILT)])
        geom.type, geom.size[0] = mujoco.mjtGeom.mjGEOM_CAPSULE, MARKER_RADIUS
        geom.fromto = np.outer((-1, 1), tip).ravel() * (MARKER_LENGTH / 2 - MARKER_RADIUS)
    else:
        add_mesh(spec, HELD, mesh)
        geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, HELD
    return spec

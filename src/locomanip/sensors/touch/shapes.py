"""Signed distances, in m, from points to a geom, in the geom's own frame.

Points are (worlds, 3, points), sizes are MuJoCo's as (worlds, 3, 1), and results (worlds, points).
"""

from collections.abc import Callable
from typing import Any

import mujoco

from locomanip.physics import Array

Shape = Callable[[Any, Array, Array], Array]


def _norm(xp: Any, vectors: Array) -> Array:
    return xp.sqrt(xp.einsum("wip,wip->wp", vectors, vectors))


def _outside(xp: Any, excess: Array) -> Array:
    """From how far a point lies beyond each of some faces that meet at right angles."""
    return _norm(xp, excess.clip(0.0, None)) + xp.amax(excess, 1).clip(None, 0.0)


def plane(xp: Any, points: Array, size: Array) -> Array:
    """Everything below z = 0."""
    return points[:, 2]


def sphere(xp: Any, points: Array, size: Array) -> Array:
    """Exact."""
    return _norm(xp, points) - size[:, 0]


def capsule(xp: Any, points: Array, size: Array) -> Array:
    """Exact."""
    beyond = (abs(points[:, 2]) - size[:, 1]).clip(0.0, None)
    return xp.sqrt(points[:, 0] ** 2 + points[:, 1] ** 2 + beyond**2) - size[:, 0]


def cylinder(xp: Any, points: Array, size: Array) -> Array:
    """Exact."""
    return _outside(xp, xp.stack((_norm(xp, points[:, :2]), abs(points[:, 2])), 1) - size[:, :2])


def box(xp: Any, points: Array, size: Array) -> Array:
    """Exact."""
    return _outside(xp, abs(points) - size)


def ellipsoid(xp: Any, points: Array, size: Array) -> Array:
    """The level set over its gradient, which is exact to first order near the surface."""
    level = _norm(xp, points / size)
    return level * (level - 1) / _norm(xp, points / size**2).clip(1e-9, None)


PRIMITIVES: dict[int, Shape] = {
    int(getattr(mujoco.mjtGeom, f"mjGEOM_{shape.__name__.upper()}")): shape
    for shape in (plane, sphere, capsule, cylinder, box, ellipsoid)
}

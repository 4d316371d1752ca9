"""Signed distances, in m, from a pad's taxels to a geom.

Sizes are MuJoCo's, as (worlds, 3, 1), and results are (worlds, taxels).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import mujoco

from locomanip.physics import Array


class Grid(NamedTuple):
    """The taxels as they lie in a geom's own frame."""

    xp: Any
    pose: Array
    """(worlds, 3, 3): from (1, u, v) to a point."""
    basis: Array
    """The rows 1, u, v, u², uv and v², with a column per taxel."""

    def points(self, axes: slice = slice(None)) -> Array:
        """(worlds, axes, taxels)."""
        return self.pose[:, axes] @ self.basis[:3]

    def squares(self, axes: slice = slice(None), scale: Array = 1.0) -> Array:
        """The sum of (points / scale)² over the axes, from its six terms in u and v.

        That takes a third of the work of the points themselves.
        """
        rows = self.pose[:, axes] / scale
        (one, u, v), (_, uu, uv), (_, _, vv) = self.xp.einsum("wai,waj->ijw", rows, rows)
        weights = self.xp.stack((one, 2 * u, 2 * v, uu, 2 * uv, vv), -1)
        squares = (weights[:, None] @ self.basis)[:, 0]
        return self.xp.abs(squares, out=squares)  # Rounding can take a zero below zero.


Shape = Callable[[Grid, Array], Array]


def _outside(xp: Any, excess: Array) -> Array:
    """From how far a point lies beyond each of some faces that meet at right angles."""
    beyond = excess.clip(0.0, None)
    return xp.sqrt(xp.einsum("wip,wip->wp", beyond, beyond)) + xp.amax(excess, 1).clip(None, 0.0)


def plane(grid: Grid, size: Array) -> Array:
    """Everything below z = 0."""
    return grid.points(slice(2, 3))[:, 0]


def sphere(grid: Grid, size: Array) -> Array:
    """Exact."""
    return grid.squares() ** 0.5 - size[:, 0]


def capsule(grid: Grid, size: Array) -> Array:
    """Exact. Working in place keeps the arrays in the CPU's cache."""
    xp, beyond = grid.xp, abs(plane(grid, size))
    beyond -= xp.minimum(beyond, size[:, 1])
    beyond *= beyond
    beyond += grid.squares(slice(2))
    distances = xp.sqrt(beyond, out=beyond)
    distances -= size[:, 0]
    return distances


def cylinder(grid: Grid, size: Array) -> Array:
    """Exact."""
    sides = grid.squares(slice(2)) ** 0.5, abs(plane(grid, size))
    return _outside(grid.xp, grid.xp.stack(sides, 1) - size[:, :2])


def box(grid: Grid, size: Array) -> Array:
    """Exact."""
    return _outside(grid.xp, abs(grid.points()) - size)


def ellipsoid(grid: Grid, size: Array) -> Array:
    """The level set over its gradient, which is exact to first order near the surface."""
    level, slope = (grid.squares(scale=scale) ** 0.5 for scale in (size, size**2))
    return level * (level - 1) / slope.clip(1e-9, None)


PRIMITIVES: dict[int, Shape] = {
    int(getattr(mujoco.mjtGeom, f"mjGEOM_{shape.__name__.upper()}")): shape
    for shape in (plane, sphere, capsule, cylinder, box, ellipsoid)
}

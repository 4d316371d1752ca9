"""Array helpers that work alike on NumPy and torch."""

from typing import Any

from locomanip.physics import Array


def squared(values: Array) -> Array:
    """The sum of squares over the last axis."""
    return (values * values).sum(-1)


def wrap(xp: Any, angle: Array) -> Array:
    """The same angle in [-pi, pi)."""
    return (angle + xp.pi) % (2 * xp.pi) - xp.pi

"""Array helpers that work alike on NumPy and torch."""

from typing import Any

from locomanip.physics import Array


def squared(values: Array) -> Array:
    """The sum of squares over the last axis."""
    return (values * values).sum(-1)


def wrap(xp: Any, angle: Array) -> Array:
    """The same angle in [-pi, pi)."""
    return (angle + xp.pi) % (2 * xp.pi) - xp.pi


def length(values: Array) -> Array:
    """The Euclidean norm over the last axis."""
    return squared(values) ** 0.5


def variance(values: Array) -> Array:
    """The sample variance over the last axis."""
    return squared(values - values.mean(-1)[..., None]) / (values.shape[-1] - 1)


def cross(xp: Any, a: Array, b: Array) -> Array:
    """The cross product over the last axis."""
    pairs = (1, 2), (2, 0), (0, 1)
    return xp.stack([a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in pairs], -1)


def rotate(xp: Any, quaternion: Array, vector: Array) -> Array:
    """The vector turned by a unit quaternion (w, x, y, z)."""
    twice = 2 * cross(xp, quaternion[..., 1:], vector)
    return vector + quaternion[..., :1] * twice + cross(xp, quaternion[..., 1:], twice)


def turn(xp: Any, yaw: Array, vector: Array) -> Array:
    """The vector turned about the vertical by `yaw`, in rad."""
    cos, sin = xp.cos(yaw), xp.sin(yaw)
    x, y, z = vector[..., 0], vector[..., 1], vector[..., 2]
    return xp.stack((cos * x - sin * y, sin * x + cos * y, z), -1)


def damped_solve(xp: Any, matrix: Array, vector: Array, damping: float) -> Array:
    """(A Aᵀ + damping² I)⁻¹ b, for stacks of A and b.

    By Gauss-Jordan elimination, since `torch.linalg.solve` cannot be captured in a CUDA graph.
    The matrix is positive definite, so it needs no pivoting.
    """
    size = matrix.shape[-2]
    ridge = damping**2 * xp.eye(size, dtype=matrix.dtype, device=matrix.device)
    rows = xp.concatenate((matrix @ matrix.mT + ridge, vector[..., None]), -1)
    for i in range(size):
        pivot = rows[..., i, :] / rows[..., i, i, None]
        rows = rows - rows[..., i, None] * pivot[..., None, :]
        rows[..., i, :] = pivot
    return rows[..., -1]

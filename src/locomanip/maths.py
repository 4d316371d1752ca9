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


def stacked(xp: Any, *parts: Array) -> Array:
    """Along a new last axis. On a few worlds, NumPy's `stack` takes three times as long."""
    return xp.concatenate([part[..., None] for part in parts], -1)


def cross(xp: Any, a: Array, b: Array) -> Array:
    """The cross product over the last axis."""
    pairs = (1, 2), (2, 0), (0, 1)
    return stacked(xp, *(a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in pairs))


def rotate(xp: Any, quaternion: Array, vector: Array) -> Array:
    """The vector turned by a unit quaternion (w, x, y, z)."""
    twice = 2 * cross(xp, quaternion[..., 1:], vector)
    return vector + quaternion[..., :1] * twice + cross(xp, quaternion[..., 1:], twice)


def turn(xp: Any, yaw: Array, vector: Array) -> Array:
    """The vector turned about the vertical by `yaw`, in rad."""
    cos, sin = xp.cos(yaw), xp.sin(yaw)
    x, y, z = vector[..., 0], vector[..., 1], vector[..., 2]
    return stacked(xp, cos * x - sin * y, sin * x + cos * y, z)


def damped_solve(xp: Any, matrix: Array, vector: Array, damping: Array) -> Array:
    """(A Aᵀ + damping² I)⁻¹ b, for stacks of A and b, and one damping or a (..., 1, 1) stack.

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


def from_euler(xp: Any, angles: Array) -> Array:
    """The quaternion of a roll about x, then a pitch about y, then a yaw about z, in rad."""
    cos, sin = xp.cos(angles / 2), xp.sin(angles / 2)
    (cr, cp, cy), (sr, sp, sy) = ([part[..., i] for i in range(3)] for part in (cos, sin))
    w, x, y, z = cr * cp, sr * cp, cr * sp, -sr * sp
    return stacked(xp, w * cy - z * sy, x * cy - y * sy, y * cy + x * sy, z * cy + w * sy)


def pointing(xp: Any, angles: Array) -> Array:
    """The x axis of a frame with this roll, pitch and yaw. A positive pitch points it down."""
    pitch, yaw = angles[..., 1], angles[..., 2]
    level = xp.cos(pitch)
    return stacked(xp, level * xp.cos(yaw), level * xp.sin(yaw), -xp.sin(pitch))


def rotation_between(xp: Any, start: Array, end: Array) -> Array:
    """The shortest rotation vector from one quaternion to another, in their common axes."""
    w = (start * end).sum(-1)[..., None]
    a, b = start[..., 1:], end[..., 1:]
    axis = start[..., :1] * b - end[..., :1] * a + cross(xp, a, b)
    sine = length(axis)[..., None].clip(1e-9, None)
    return axis * xp.copysign(2 * xp.arctan2(sine, abs(w)) / sine, w)


def to_euler(xp: Any, quaternion: Array) -> Array:
    """The inverse of `from_euler`. It is exact at a pitch of ±π/2 too. Angles may pass ±π."""
    w, x, y, z = (quaternion[..., i] for i in range(4))
    total, gap = xp.arctan2(z + x, w - y), xp.arctan2(z - x, w + y)
    pitch = 2 * xp.arctan2(xp.hypot(z - x, w + y), xp.hypot(z + x, w - y)) - xp.pi / 2
    return stacked(xp, total - gap, pitch, total + gap)


def compose(xp: Any, second: Array, first: Array) -> Array:
    """The quaternion of one rotation after another, both in common axes."""
    a, b = second[..., 1:], first[..., 1:]
    w = second[..., :1] * first[..., :1] - (a * b).sum(-1)[..., None]
    return xp.concatenate((w, second[..., :1] * b + first[..., :1] * a + cross(xp, a, b)), -1)


def from_vector(xp: Any, rotation: Array) -> Array:
    """The quaternion of a rotation vector, in rad."""
    angle = length(rotation)[..., None].clip(1e-9, None)
    return xp.concatenate((xp.cos(angle / 2), rotation * (xp.sin(angle / 2) / angle)), -1)

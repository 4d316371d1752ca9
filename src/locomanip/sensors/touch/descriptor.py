"""A map of forces as four numbers: area, angle and centre."""

from typing import Any

from locomanip.physics import Array
from locomanip.sensors.touch.foundation import moments

ROUND = 1.5
"""A patch whose variances differ by less than this ratio has no angle."""


def describe(
    xp: Any, forces: Array, basis: Array, threshold: float, half_size: tuple[float, float]
) -> Array:
    """(worlds, 4) from (worlds, v, u), as `TactilePad.descriptor` defines it."""
    row, forces = forces.shape[2], forces.reshape(len(forces), -1)
    patch = forces > threshold
    count = xp.asarray(patch.sum(-1), dtype=forces.dtype)
    # A patch's rim is too weak to be active, yet dropping it would shift a long patch's centre.
    for step in (1, row):
        active = xp.asarray(patch, copy=True)
        patch[:, step:] |= active[:, :-step]
        patch[:, :-step] |= active[:, step:]
    _, u, v, uu, uv, vv = moments(forces * patch, basis)
    longer = xp.hypot(uu - vv, 2 * uv)  # The difference of the two principal variances.
    oblong = longer > (uu + vv) * (ROUND - 1) / (ROUND + 1)
    angle = (xp.arctan2(2 * uv, uu - vv) / (2 * xp.pi) + 1.0) % 1.0 * oblong
    area = count / (basis.shape[1] / 4)
    return xp.stack((area, angle, u / half_size[0], v / half_size[1]), -1) * (count > 1)[:, None]


def difference(xp: Any, first: Array, second: Array) -> Array:
    """`first - second`, the short way round for the angle: 0.99 and 0.01 are 0.02 apart."""
    gap = first - second
    return xp.concatenate((gap[..., :1], (gap[..., 1:2] + 0.5) % 1.0 - 0.5, gap[..., 2:]), -1)

"""Spreading a contact's force over taxels, as a bed of springs would.

The solver's own penetration depends on the masses, so it is left out: only the shape of the gap
counts, and the bed sinks until it carries the solver's force.
"""

from typing import Any

from locomanip.physics import Array

MAX_DEPTH = 0.002
"""How far the bed can sink, in m."""
FIRST_DEPTH, NEWTON_STEPS = 0.0007, 3
RIDGE = 4e-6
"""Added to a patch's variances, in m², so that a narrow one is not skewed without bound."""


def moments(weights: Array, basis: Array) -> tuple[Array, ...]:
    """The sum, the means of u and v, and C_uu, C_uv and C_vv, each of shape (worlds,).

    `basis` has the rows 1, u, v, u², uv and v², and a column per taxel.
    """
    sums = (basis @ weights[..., None])[..., 0]
    _, u, v, uu, uv, vv = (sums / sums[:, :1].clip(1e-12, None)).T
    return sums[:, 0], u, v, uu - u * u, uv - u * v, vv - v * v


def spread(
    xp: Any, distances: Array, force: Array, centre: Array, stiffness: float, basis: Array
) -> Array:
    """(worlds, taxels) forces in N that add up to `force`, centred near `centre`, in m."""
    nearest, needed = xp.amin(distances, -1), force / stiffness
    level, deepest = nearest + needed.clip(None, FIRST_DEPTH), nearest + MAX_DEPTH
    for _ in range(NEWTON_STEPS):  # The force is convex in the level, so any start will do.
        pressed = xp.asarray(distances < level[:, None], dtype=distances.dtype)
        count, gaps = xp.einsum("wp->w", pressed), xp.einsum("wp,wp->w", pressed, distances)
        level = xp.minimum((needed + gaps) / count.clip(1.0, None), deepest)
    weights = xp.minimum(distances, level[:, None], out=pressed)
    xp.subtract(level[:, None], weights, out=weights)

    # A twist moves the solver's centre of pressure long before it tilts the object.
    _, u, v, uu, uv, vv = moments(weights, basis)
    uu, vv, du, dv = uu + RIDGE, vv + RIDGE, centre[:, 0] - u, centre[:, 1] - v
    determinant = uu * vv - uv * uv
    along, across = (vv * du - uv * dv) / determinant, (uu * dv - uv * du) / determinant
    skew = xp.stack((1 - along * u - across * v, along, across), -1)
    slope = (skew[:, None] @ basis[:3])[:, 0]
    weights *= xp.maximum(slope, 0 * basis[0], out=slope)
    weights *= (force / xp.einsum("wp->w", weights).clip(1e-20, None))[:, None]
    return weights

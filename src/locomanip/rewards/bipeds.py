"""What the terms for two legs share."""

from collections.abc import Sized

from locomanip.core import (
    Array,
)


def require_two_feet(term: object, *feet: Sized) -> None:
    """With more feet, a term that compares the left with the right would ignore the others."""
    if wrong := [own for own in feet if len(own) != 2]:
        raise ValueError(f"{type(term).__name__} is for two feet, not for {wrong[0]}.")


def lifted_share(heights: Array, clearance: float) -> Array:
    """From 0 to 1: how much of `clearance` one of two feet is over the other."""
    return (abs(heights[:, 0] - heights[:, 1]) / clearance).clip(None, 1.0)

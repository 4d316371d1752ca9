"""Refusing a bad argument by its name."""

from numbers import Integral


def check_count(name: str, value: object, limit: int) -> None:
    """Raise unless it is a whole number from 1 to `limit`."""
    if not (isinstance(value, Integral) and 1 <= int(value) <= limit):
        raise ValueError(f"{name} must be a whole number from 1 to {limit}, not {value!r}.")


def check_seed(seed: object) -> None:
    """Raise unless it is a whole number, zero or more."""
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise ValueError(f"seed must be a whole number, zero or more, not {seed!r}.")

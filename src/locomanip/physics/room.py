"""Refusing a batch that would not fit in memory, before the system kills the process for it."""

from bisect import bisect
from collections.abc import Callable

UNCHECKED_WORLDS = 2048
"""So few take about a GB at most, which is not worth the time to check."""


def free_host_bytes() -> int:
    """What the machine can still give without swapping."""
    import psutil  # noqa: PLC0415  Only large batches pay for the import.

    return int(psutil.virtual_memory().available)


def require_room(
    num_worlds: int, bytes_of: Callable[[int], int], free_bytes: int, device: str
) -> None:
    """Raise, with the number that would fit, if these worlds do not."""
    if (needed := bytes_of(num_worlds)) > free_bytes:
        fitting = bisect(range(1, num_worlds), free_bytes, key=bytes_of)
        raise ValueError(
            f"num_envs={num_worlds} needs about {needed / 1e9:.1f} GB of {device} memory, but "
            f"{free_bytes / 1e9:.1f} GB are free. About {fitting} worlds would fit."
        )

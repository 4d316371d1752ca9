"""Refusing a batch that would not fit in memory, before the system kills the process for it."""

UNCHECKED_WORLDS = 2048
"""So few take a few hundred MB, which is not worth the time to check."""


def free_host_bytes() -> int:
    """What the machine can still give without swapping."""
    import psutil  # noqa: PLC0415  Only large batches pay for the import.

    return int(psutil.virtual_memory().available)


def require_room(num_worlds: int, bytes_per_world: float, free_bytes: int, device: str) -> None:
    """Raise, with the number that would fit, if these worlds do not."""
    if (needed := num_worlds * bytes_per_world) > free_bytes:
        raise ValueError(
            f"num_envs={num_worlds} needs about {needed / 1e9:.1f} GB of {device} memory, but "
            f"{free_bytes / 1e9:.1f} GB are free. About {int(free_bytes / bytes_per_world)} "
            "worlds would fit."
        )

"""`locomanip check`."""

import sys

from locomanip import testing


def check(env_id: str, /, *, only: tuple[str, ...] = (), skip: tuple[str, ...] = ()) -> None:
    """Hold a task to the contract that every id keeps.

    Args:
        env_id: The task. Write your own as module:Id.
        only: Run only the checks with one of these words in their name.
        skip: Leave out those with one of these, as in `--skip warp`.
    """
    try:
        testing.check(env_id, only=only, skip=skip)
    except AssertionError:  # Each cause has been printed.
        sys.exit(1)

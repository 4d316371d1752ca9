"""How a command ends on bad input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reporting_errors(program: str) -> Iterator[None]:
    """End on bad input with one message and exit status 1. `python -X dev` keeps the traceback."""
    try:
        yield
    except (ValueError, OSError, ImportError, RuntimeError) as error:
        if sys.flags.dev_mode:
            raise
        sys.exit(f"{program}: {error}")

"""Threads and drivers do not survive a fork: a child that used or freed them would hang."""

import ctypes
import os
from typing import Any

_LEAK = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))


class ForkGuard:
    """Ties `what` to the process that made it. A forked child never frees the objects `kept`."""

    def __init__(self, what: str, *kept: object) -> None:
        self._what, self._kept, self._pid = what, kept, os.getpid()

    @property
    def forked(self) -> bool:
        """Whether this is a child of that process."""
        return os.getpid() != self._pid

    def check(self) -> None:
        """Raise in such a child."""
        if self.forked:
            raise RuntimeError(
                f"{self._what} started before this process was forked, and cannot run in it. "
                "Start it only after the fork, or start processes with the method 'spawn'."
            )

    # The defaults outlive the module's globals when the interpreter exits.
    def __del__(self, pid: Any = os.getpid, leak: Any = _LEAK) -> None:
        if pid() != self._pid:
            leak(self._kept)

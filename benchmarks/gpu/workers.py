"""Running checks in other processes, since one CUDA error spoils a process for good."""

import multiprocessing
import time
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

Result = dict[str, Any]
"""What a check measured, with `passed`, and with `error` if it did not get to its end."""


class Worker:
    """A process that runs one check after another, and is replaced after an error."""

    def __init__(self) -> None:
        self._process: Any = None

    def run(self, check: Callable[[], Result], deadline: float) -> Result:
        """The check's result, or why there was none by this value of `time.monotonic()`."""
        start = time.monotonic()
        result = self._ask(check, deadline) if start < deadline else _failed("No time was left.")
        if "error" in result:
            self.close()
        return result | {"seconds": round(time.monotonic() - start, 1)}

    def close(self) -> None:
        """End the process, if there is one."""
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _ask(self, check: Callable[[], Result], deadline: float) -> Result:
        if not self._process:
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
            self._process.start()
            theirs.close()
        try:
            self._pipe.send(check)
            if self._pipe.poll(max(deadline - time.monotonic(), 0)):
                return self._pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            return _failed(f"The process died with exit code {self._process.exitcode}.")
        return _failed("Time ran out. Compiled kernels are kept, so a second run gets further.")


def _serve(pipe: Connection) -> None:
    while True:
        check = pipe.recv()
        try:
            # Lost contacts, and terms that fall out of a graph, come as these warnings.
            with warnings.catch_warnings(record=True, action="always") as caught:
                result = check()
            if own := {str(w.message) for w in caught if w.category is RuntimeWarning}:
                result |= {"passed": False, "warnings": sorted(own)}
        except Exception:
            result = _failed(traceback.format_exc())
        pipe.send(result)


def _failed(error: str) -> Result:
    return {"passed": False, "error": error}

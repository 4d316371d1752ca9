"""Ctrl-C in the `locomanip` command. This loads first, so it imports nothing that takes time."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from types import FrameType

PROGRAM = "locomanip"


def end_command_quietly() -> None:
    """If this process is our command, have Ctrl-C end it by that signal, with no traceback.

    `python -m locomanip` imports the package, and so Gymnasium, before it runs `__main__`, and the
    installed script does so before it calls `main`. Other programs keep their own handling.
    """
    if _is_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
        atexit.register(_die_if_interrupted)  # The first to be registered runs last.


def _is_command() -> bool:
    name = "".join(sys.argv[:1])
    if name == "-m":  # As it is while Python looks for the module.
        return sys.orig_argv[-len(sys.argv)] in (PROGRAM, f"-m{PROGRAM}")
    return os.path.basename(name) in (PROGRAM, f"{PROGRAM}.exe")  # noqa: PTH119


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Unwind, so that drafts are removed. A second Ctrl-C does not wait for that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if _is_importing(frame):  # Libraries would swallow the exception there, or crash on it.
        _die_if_interrupted()
    sys.excepthook = lambda *_: None  # An extension may turn it into any other.
    sys.unraisablehook = lambda _: _die_if_interrupted()  # From a finalizer, it goes nowhere.
    raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


def _die_if_interrupted() -> None:
    """By the signal itself, since a shell goes on with its script after any exit status."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:
        with suppress(OSError, RuntimeError, ValueError):  # Broken, interrupted or closed.
            sys.stdout.flush()
        signal.raise_signal(signal.SIGINT)

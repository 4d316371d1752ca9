"""Writing files so that a kill, a full disk or a second writer leaves a whole one in place."""

import io
import os
import platform
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import psutil


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` once it is whole."""
    with _draft(path, "draft") as draft, draft.open("wb") as file:
        yield file


@contextmanager
def replacing_path(path: Path) -> Iterator[Path]:
    """As `replacing`, for a library that opens the file itself and goes by its suffix."""
    with _draft(path, f"draft{path.suffix}") as draft:
        yield draft


class QuietFile(io.FileIO):
    """Keeps a failed write from a compiled library, and raises its error in `check` or on exit.

    Told of a full disk, torch reports a wrong position, and HDF5 can crash the process.
    """

    _error: OSError | None = None

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        with self._keeping_errors():
            while rest:
                rest = rest[super().write(rest) :]
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        with self._keeping_errors():
            super().truncate(size)
        return self.tell() if size is None else size

    def check(self) -> None:
        """Raise the first error, if there was one."""
        if self._error:
            raise self._error

    def __exit__(self, *_: object) -> None:
        self.close()
        self.check()

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._error = self._error or error.with_traceback(None)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Refuse a folder that another process holds. The system frees that of a killed one."""
    import filelock  # noqa: PLC0415  It comes with the extras that train and record.

    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise BlockingIOError(
            f"Another process is writing to {folder}. Wait for it to end, or write elsewhere."
        ) from None
    with held:
        yield


def is_whole_archive(path: Path) -> bool:
    """Whether a zip file, as NumPy and torch write them, has all its parts with their checksums."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return archive.testzip() is None
        except Exception:  # Which one depends on the field that is damaged.
            return False


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Name `path` in the system's errors that name no file, as those of a full disk do not."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or _prefix() in str(error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise


@contextmanager
def _draft(path: Path, name: str) -> Iterator[Path]:
    """Each writer has a hidden folder, where no listing of `path`'s folder finds its draft."""
    with naming(path):
        if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
            yield path
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        _sweep(target.parent)
        prefix = f"{_prefix()}{os.getpid()}-"
        with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
            yield (draft := Path(folder, name))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _prefix() -> str:
    """It has the machine's name, since a process id says nothing on another that shares a disk."""
    return f".partial-{platform.node()}-"


def _sweep(folder: Path) -> None:
    """Remove the drafts of writers that were killed."""
    for left in folder.glob(f"{_prefix()}*"):
        process = left.name.removeprefix(_prefix()).rpartition("-")[0]
        if process.isdecimal() and not psutil.pid_exists(int(process)):
            shutil.rmtree(left, ignore_errors=True)

"""Replacing a file beside another writer, after a kill, and on a full disk."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from locomanip.core.files import replacing, replacing_path

PATH = Path("out/policy.onnx")
posix = pytest.mark.skipif(os.name != "posix", reason="Needs modes, links and pipes.")


def write(path, data):
    with replacing(path) as file:
        file.write(data)


def test_each_of_two_writers_leaves_its_whole_file():
    with replacing(PATH) as first:
        first.write(b"first")
        write(PATH, b"the second")
        assert PATH.read_bytes() == b"the second"
    assert PATH.read_bytes() == b"first"
    assert list(PATH.parent.iterdir()) == [PATH]


def test_a_full_disk_is_named_with_the_path_and_leaves_the_old_file_alone():
    write(PATH, b"old")
    with pytest.raises(OSError, match=r"No space left.*policy\.onnx"), replacing(PATH) as file:
        file.write(b"new")
        raise OSError(errno.ENOSPC, "write failed")
    with pytest.raises(FileNotFoundError, match="another"), replacing(PATH):
        Path("another").read_bytes()
    assert PATH.read_bytes() == b"old"
    assert list(PATH.parent.iterdir()) == [PATH]


def test_a_draft_has_the_suffix_but_matches_no_glob_of_the_folder():
    with replacing_path(PATH) as draft:
        draft.write_bytes(b"new")
        assert draft.suffix == ".onnx"
        assert not [*PATH.parent.glob("*.onnx"), *PATH.parent.glob("policy*")]
    assert PATH.read_bytes() == b"new"


def test_the_next_write_removes_what_a_kill_left():
    killed = f"""
import os, pathlib, locomanip.core.files
with locomanip.core.files.replacing(pathlib.Path({str(PATH)!r})):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", killed], check=True)
    assert len(list(PATH.parent.iterdir())) == 1 and not PATH.exists()
    write(PATH, b"new")
    assert list(PATH.parent.iterdir()) == [PATH]


@posix
def test_modes_are_those_of_an_ordinary_write():
    write(PATH, b"new")
    Path("plain").touch()
    assert PATH.stat().st_mode == Path("plain").stat().st_mode
    PATH.chmod(0o640)
    write(PATH, b"newer")
    assert stat.S_IMODE(PATH.stat().st_mode) == 0o640


@posix
def test_links_and_pipes_are_written_through():
    (link := Path("link")).symlink_to(PATH)
    write(link, b"new")
    assert link.is_symlink() and PATH.read_bytes() == b"new"
    os.mkfifo(pipe := Path("pipe"))
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, b"piped")
        assert reader.read() == b"piped"

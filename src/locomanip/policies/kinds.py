"""Telling users what a file is, when they pass it for an ONNX policy and it is not one."""

import io
import zipfile
from contextlib import suppress

_FROM_TORCH = "Export its network with `torch.onnx.export`, or pass a function that calls it."
_BY_MEMBER = {
    "policy.pth": "a Stable-Baselines3 model. Pass the loaded model, or its `adapters.sb3.export`.",
    "constants.pkl": f"TorchScript. {_FROM_TORCH}",
    "archive_format": f"a program of torch.export. {_FROM_TORCH}",
    "data.pkl": f"a torch checkpoint. {_FROM_TORCH} Our trainers also write policy.onnx.",
}
_BY_START = {
    b"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull` to get the file itself.",
    b"<!doctype html": "a web page. Download the raw file.",
    b"<html": "a web page. Download the raw file.",
    b"\x80": "a Python pickle. If you trust it, load it and pass a function that calls it.",
    b"\x1f\x8b": "compressed with gzip. Unpack it first.",
    b"pk\x03\x04": "a zip archive. Unpack it first.",
}


def other_kind(content: bytes) -> str | None:
    """What these bytes are and what to do about it, if they are of a kind that we know."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name.rpartition("/")[2] for name in archive.namelist()}
        if found := [kind for member, kind in _BY_MEMBER.items() if member in members]:
            return found[0]
    if content[8:10] == b'{"':
        return f"safetensors, which holds weights and no network. {_FROM_TORCH}"
    start = content[:100].lstrip().lower()
    return next((kind for magic, kind in _BY_START.items() if start.startswith(magic)), None)

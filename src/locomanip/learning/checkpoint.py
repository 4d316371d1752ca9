"""Writing a trainer's checkpoint whole, and reading it without running code from it."""

import pickle
from pathlib import Path
from typing import Any

import torch

from locomanip.core.files import QuietFile, is_whole_archive, replacing_path


def write_checkpoint(path: Path, contents: dict[str, Any]) -> None:
    """The last one stays until this one is whole."""
    with replacing_path(path) as draft, QuietFile(draft, "w") as file:
        torch.save(contents, file)


def read_checkpoint(path: Path, version: int, part: str) -> dict[str, Any]:
    """`part` is a key that only this trainer's checkpoints have."""
    damaged = ValueError(
        f"{path} is damaged, or is not a checkpoint of this trainer. "
        "Put back a copy of it, or choose another --out."
    )
    if not is_whole_archive(path):  # torch does not look at the checksums.
        raise damaged
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, ValueError) as error:
        raise damaged from error
    if not isinstance(saved, dict) or saved.get("version") != version or part not in saved:
        raise ValueError(f"{path} is not a checkpoint of format version {version} of this trainer.")
    return saved

"""Reading a trainer's checkpoint without running code from it."""

import pickle
from pathlib import Path
from typing import Any

import torch


def read_checkpoint(path: Path, version: int, part: str, device: Any = "cpu") -> dict[str, Any]:
    """`part` is a key that only this trainer's checkpoints have."""
    try:
        saved = torch.load(path, map_location=device, weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError) as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint of this trainer.") from error
    if not isinstance(saved, dict) or saved.get("version") != version or part not in saved:
        raise ValueError(f"{path} is not a checkpoint of format version {version} of this trainer.")
    return saved

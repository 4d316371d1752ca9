"""Importing what only an optional extra installs."""

import importlib
from types import ModuleType


def require(module: str, *, extra: str) -> ModuleType:
    """Import `module`, or say which extra is missing."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is not installed. It comes with locomanip's `{extra}` extra: "
            f'run `pip install ".[{extra}]"` in a clone.',
            name=error.name,
        ) from error

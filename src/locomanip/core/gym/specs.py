"""An `EnvSpec`'s arguments in forms that come back from JSON, which is how Minari stores it."""

import os
from collections.abc import Mapping
from enum import Enum
from typing import Any


def plain(value: Any) -> Any:
    """An argument of `gym.make`, with its paths, arrays and enums as JSON can hold them."""
    if callable(value):
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Enum):
        return value.value
    return value.tolist() if hasattr(value, "tolist") else value

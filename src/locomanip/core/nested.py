"""Observations and infos, which may be arrays or dicts of them."""

from collections.abc import Callable
from typing import Any


def each_array(function: Callable[[Any], Any], values: Any) -> Any:
    """`function` of an array, or of each one in a dict."""
    if isinstance(values, dict):
        return {key: each_array(function, value) for key, value in values.items()}
    return function(values)

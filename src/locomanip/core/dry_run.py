"""What terms ask for while an env is built, and whether their requests agree."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

import mujoco

from locomanip.core.sensor import Sensor


@dataclass
class DryRun:
    """The record of calling every term once, with sensors that read zero."""

    sensors: list[Sensor] = field(default_factory=list)
    """Those that the model lacks."""
    scene_edits: list[Callable[[mujoco.MjSpec], None]] = field(default_factory=list)
    provided: set[str] = field(default_factory=set)
    needed: dict[str, str] = field(default_factory=dict)
    """What terms `need`, each with the first term that does."""
    claims: dict[tuple[str, Hashable], tuple[str, Any]] = field(default_factory=dict)
    """For an aspect of a key, such as a memory's shape: the first term to give it, and how."""

    def claim(self, term: str, aspect: str, key: Hashable, value: Any) -> bool:
        """Whether this is the first claim on the key. Any later one has to agree with it."""
        if (aspect, key) not in self.claims:
            self.claims[aspect, key] = term, value
            return True
        first, theirs = self.claims[aspect, key]
        if not _alike(theirs, value):
            raise ValueError(
                f"{first} and {term} both use the key {key!r}, each with its own {aspect}. "
                "Give each a key of its own."
            )
        return False


def _alike(a: Any, b: Any, depth: int = 6) -> bool:
    """False if their code or the values that they hold are seen to differ.

    A term makes its lambdas and bound methods anew in each call, so identity says too little.
    """
    if a is b or not depth:
        return True
    if type(a) is not type(b):
        return bool(isinstance(a, int | float) and a == b)
    if isinstance(a, str | bytes | int | float | slice | type):
        return bool(a == b or a != a)
    ours, theirs = _parts(a), _parts(b)
    pairs = zip(ours, theirs, strict=True)
    return len(ours) == len(theirs) and all(_alike(*pair, depth - 1) for pair in pairs)


def _parts(value: Any) -> list[Any]:
    match value:
        case FunctionType():
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells]
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names]
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, value.keywords, *value.args]
        case dict():
            return [*value, *value.values()]
        case tuple() | list():
            return list(value)
        case _ if hasattr(value, "tolist"):
            return [repr(value.tolist())]
    names = getattr(value, "__dataclass_fields__", None) or getattr(value, "__dict__", ())
    return [getattr(value, name) for name in names]

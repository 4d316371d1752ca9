"""Whether two callables would do the same, so that terms may share what they keep under one key."""

from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any


def same_behaviour(a: Any, b: Any, depth: int = 6) -> bool:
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
    return len(ours) == len(theirs) and all(
        same_behaviour(*pair, depth - 1) for pair in zip(ours, theirs, strict=True)
    )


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

"""Read-only dicts, so that tasks can share their parts and no edit of one reaches another."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NoReturn


class FrozenDict(dict):
    """Unlike a `MappingProxyType`, it can be pickled and copied. `|` gives a plain dict."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(
            "A task is read-only, since others share its parts. Pass your changes to gym.make, "
            "or make a variant with dataclasses.replace."
        )

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """A read-only copy of a mapping, and of those within it. Anything else stays as it is."""
    if isinstance(value, Mapping):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return value


def freeze_fields(instance: Any) -> None:
    """The `__post_init__` of a frozen dataclass that holds mappings."""
    for field in fields(instance):
        object.__setattr__(instance, field.name, frozen(getattr(instance, field.name)))

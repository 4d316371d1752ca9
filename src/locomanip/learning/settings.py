"""A learner's settings: small groups, one per concern, whose names are unique among them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from types import UnionType
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin

from locomanip.core.gym.specs import plain


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group. A value of the wrong type is refused when it is made."""

    def __post_init__(self) -> None:
        for name, kind in _types(self).items():
            if not _is_a(value := getattr(self, name), kind):
                wanted = kind.__name__ if isinstance(kind, type) else kind
                raise ValueError(f"{name} must be {wanted}, not {value!r}.".replace("typing.", ""))
        for rule, holds in self.rules().items():
            if not holds:
                raise ValueError(f"{rule}.")

    def rules(self) -> Mapping[str, object]:
        """What has to be true of the values, under the words that say so."""
        return {}

    def positive(self, *names: str) -> dict[str, object]:
        """For `rules`."""
        values = {name: getattr(self, name) for name in names}
        return {f"{name} must be above zero, not {own}": own > 0 for name, own in values.items()}

    def flat(self) -> dict[str, Any]:
        """Every setting by name, whichever group holds it."""
        values: dict[str, Any] = {}
        for name in _types(self):
            value = getattr(self, name)
            values |= value.flat() if isinstance(value, Settings) else {name: value}
        return values

    def but(self, **changes: Any) -> Self:
        """A copy with these settings changed, whichever group holds them."""
        if unknown := sorted(changes.keys() - (valid := self.flat()).keys()):
            raise ValueError(
                f"{type(self).__name__} has no setting {unknown[0]!r}. It has: {', '.join(valid)}."
            )
        new = {}
        for name in _types(self):
            if isinstance(value := getattr(self, name), Settings):
                new[name] = value.but(**{n: changes[n] for n in value.flat() if n in changes})
            elif name in changes:
                new[name] = as_tuples(plain(changes[name]))
        return replace(self, **new)


@dataclass(frozen=True, kw_only=True)
class LearnerSettings(Settings):
    """All the groups of one learner."""

    NAME: ClassVar[str]
    """In checkpoints and policy files."""
    LEARNER: ClassVar[str]
    """The `Learner` that these set up, as `"module:name"`, so that a recipe needs no torch."""
    EXTRA: ClassVar[str] = "ppo"
    """The extra that installs what it imports."""
    EXPORTS_ON_THE_WAY: ClassVar[bool] = True
    """Whether each checkpoint comes with a policy, or only a stage's last."""

    def shape(self) -> object:
        """What decides the form of the learner's state. A stage can go on from an equal one's."""
        raise NotImplementedError


def as_tuples(value: Any) -> Any:
    """JSON gives lists where settings and terms hold tuples."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def _types(settings: Settings) -> dict[str, Any]:
    return {field.name: field.type for field in fields(settings)}


def _is_a(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return value in parts
    if origin in (Union, UnionType):
        return any(_is_a(value, part) for part in parts)
    if origin is tuple:
        sized = isinstance(value, tuple) and (parts[-1] is ... or len(value) == len(parts))
        return sized and all(_is_a(item, parts[0]) for item in value)
    return isinstance(value, {int: Integral, float: Real}.get(kind, origin or kind))

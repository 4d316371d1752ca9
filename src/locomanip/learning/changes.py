"""A stage's changes to the task: arguments of `gym.make_vec`, in forms that are plain data.

Beyond what `gym.make` takes, in each group of terms:

- A name that the task lacks may be that of one of the id's shaping terms, which then joins it.
  Every id has the reward `failure`.
- A dict sets fields of the term, as in `{"commands": {"velocity": {"seconds": (2, 5)}}}`.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any

from locomanip.core import Observation, Reward
from locomanip.core.gym.specs import plain
from locomanip.core.registry import entry_of
from locomanip.learning.settings import as_tuples
from locomanip.rewards import failure

GROUPS = "rewards", "observations", "critic_observations", "terminations", "events", "commands"
CODE = "<code> "
"""Marks the name of what plain data cannot hold."""


def make_kwargs(env_id: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes as `gym.make_vec` takes them."""
    entry, kwargs = entry_of(env_id), dict(changes)
    for group in (name for name in GROUPS if isinstance(changes.get(name), Mapping)):
        own = {
            **getattr(entry.task, group),
            **(entry.task.randomization if group == "events" else {}),
        }
        shaping = dict(entry.shaping.get(group, {}))
        if group == "rewards" and "failure" not in own:
            shaping.setdefault("failure", failure)
        kwargs[group] = {
            name: _change(f"{group}[{name!r}]", change, own.get(name), shaping.get(name))
            for name, change in changes[group].items()
            if change is not None or name in own or name not in shaping
        }
    return kwargs


def _change(label: str, change: Any, own: Any, shaping: Any) -> Any:
    if isinstance(change, Mapping):
        if (entry := shaping or own) is None:
            raise ValueError(f"The recipe sets fields of {label}, which the task does not have.")
        return _with_fields(
            label, entry.term if isinstance(entry, Reward | Observation) else entry, change
        )
    if own is None and shaping is not None and isinstance(change, int | float):
        return (
            shaping._replace(scale=change)
            if isinstance(shaping, Observation)
            else (shaping, change)
        )
    return change


def _with_fields(label: str, term: Any, values: Mapping[str, Any]) -> Any:
    """A dict among the values goes on into a term within this one."""
    fields = (
        [own.name for own in dataclasses.fields(term)] if dataclasses.is_dataclass(term) else []
    )
    if unknown := sorted(set(values) - set(fields)):
        raise ValueError(
            f"{label} has no field {unknown[0]!r}. It has: {', '.join(fields) or 'none'}."
        )
    new = {
        name: _with_fields(label, getattr(term, name), value)
        if isinstance(value, Mapping) and dataclasses.is_dataclass(getattr(term, name))
        else as_tuples(value)
        for name, value in values.items()
    }
    return dataclasses.replace(term, **new) if new else term


def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Dicts merge at every depth, and `...` takes an earlier change back."""
    both = dict(old)
    for name, value in new.items():
        if value is ...:
            del both[name]
        elif isinstance(value, Mapping) and isinstance(old.get(name), Mapping):
            both[name] = merged(old[name], value)
        else:
            both[name] = value
    return both


def described(value: Any) -> Any:
    """As JSON would give it back. Of code it keeps the name, and a dataclass's fields."""
    if isinstance(value := plain(value), Mapping):
        return {name: described(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    if isinstance(value, str | int | float | None):
        return value
    name = CODE + getattr(value, "__qualname__", type(value).__qualname__)
    if dataclasses.is_dataclass(value):
        return {
            name: described({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
        }
    return name

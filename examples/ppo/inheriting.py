"""Fine-tuning keeps the rewards that a policy was trained with, but for those that a user sets."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from examples.ppo import checkpoint
from locomanip.learning.ppo.settings import Run
from locomanip.policies import load_policy

AnyRun = TypeVar("AnyRun", bound=Run)


def leaving_rewards_unset(recipe: AnyRun) -> AnyRun:
    """The recipe, with rewards that hold only for a run from scratch."""
    return replace(recipe, unset=tuple(_rewards(recipe).items()))


def as_typed(config: AnyRun, args: Sequence[str]) -> AnyRun:
    """An option on the command line is set, even if it has the recipe's own value."""
    flags = {arg.partition("=")[0].replace("_", "-").replace("--no-", "--") for arg in args}
    unset = _unset(config).items()
    return replace(config, unset=tuple(own for own in unset if _flag(own[0]) not in flags))


def inherit_rewards(config: AnyRun, *, quietly: bool = False) -> AnyRun:
    """Fill in those that are unset: from the run's own checkpoint, or at first from `init`."""
    if not config.init:
        return config
    kind = type(config)
    if stages := checkpoint.stored_stages(config):
        source, theirs = "this run", checkpoint.last_settings(stages, kind)
    elif found := checkpoint.ancestor_settings(load_policy(config.init), kind):
        source, theirs = f"{config.init}'s last training by {kind.TRAINER}", found
    else:
        if not quietly:
            print(f"{config.init} was never trained by {kind.TRAINER}, so its rewards change.")
        return config

    unset, kept, changed = _unset(config), [], []
    defaults = _rewards(kind())
    for name, own in _rewards(config).items():
        group, _, key = name.rpartition(".")
        was = _as_tuples((theirs[group] if group else theirs).get(key, defaults[name]))
        if name in unset and own == unset[name]:
            config, own = _with(config, name, was), was
        if own != was:
            changed.append(f"{_flag(name)} {_text(own)}, in place of {_text(was)}")
        elif own:
            kept.append(f"{_flag(name)} {_text(own)}")
    if not quietly:
        print(f"Rewards kept from {source}: {' '.join(kept) or 'no option'}")
        print("".join(f"Rewards changed: {line}\n" for line in changed), end="", flush=True)
    return config


def _rewards(config: Run) -> dict[str, Any]:
    return {name: attrgetter(name)(config) for name in config.REWARDING}


def _unset(config: Run) -> dict[str, Any]:
    return _rewards(type(config)()) if config.unset is None else dict(config.unset)


def _with(config: Any, name: str, value: Any) -> Any:
    first, _, rest = name.partition(".")
    return replace(config, **{first: _with(getattr(config, first), rest, value) if rest else value})


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _text(value: Any) -> str:
    return (" ".join(map(_text, value)) or "none") if isinstance(value, tuple) else str(value)

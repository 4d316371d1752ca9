"""From what the user asks for, and what the folder holds, to the run that is to take place."""

import os
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from locomanip.learning import migration
from locomanip.learning.generic import recipes_of
from locomanip.learning.recipe import Recipe, Stage
from locomanip.policies import load_policy

DEFAULT = "quick"


@dataclass(frozen=True)
class Request:
    """The arguments of `train` that decide its result."""

    env_id: str
    recipe: str | Sequence[Stage] | Stage | None
    init: str | os.PathLike[str] | None
    settings: Mapping[str, Any]
    options: Mapping[str, Any]

    def stages(self, stored: Recipe | None = None) -> Recipe:
        """With no recipe named: the stored one, that of the policy to fine-tune, or the default."""
        if self.recipe is not None:
            recipe = _recipe(self.env_id, self.recipe)
        else:
            recipe = stored or self._of_init() or _recipe(self.env_id, DEFAULT)
        if any(stage.lacks_code for stage in recipe):
            raise ValueError(
                "That run's recipe has terms of its own, which no file can hold. Pass the recipe."
            )
        known = {name: None for stage in recipe for name in stage.learner.flat()}
        if unknown := sorted(self.settings.keys() - known.keys()):
            raise ValueError(f"There is no setting {unknown[0]!r}. Valid: {', '.join(known)}.")
        first, *rest = (stage.but(self.options, **self._settings_of(stage)) for stage in recipe)
        return replace(first, init=os.fspath(self.init)) if self.init else first, *rest

    def _settings_of(self, stage: Stage) -> dict[str, Any]:
        return {name: own for name, own in self.settings.items() if name in stage.learner.flat()}

    def _of_init(self) -> Recipe | None:
        """The last stage of PPO that it comes from. Other rewards would undo what it learned."""
        metadata = load_policy(self.init).metadata if self.init else {}
        if metadata.get("env_id") != self.env_id:
            return None
        stage = migration.last_ppo_stage(metadata.get("training"), self.env_id)
        return (replace(stage.but(new_std=False), restart=False),) if stage else None


def _recipe(env_id: str, given: Any) -> Recipe:
    if isinstance(given, str) and ":" in given:
        try:
            given = pkgutil.resolve_name(given)
        except AttributeError as error:
            raise ImportError(str(error)) from error
    elif isinstance(given, str):
        if given not in (recipes := recipes_of(env_id)):
            raise ValueError(f"{env_id} has no recipe {given!r}. It has: {', '.join(recipes)}.")
        given = recipes[given]
    stages = tuple(given) if isinstance(given, Sequence) else (given,)
    if not (stages and all(isinstance(stage, Stage) for stage in stages)):
        raise ValueError(f"A recipe is a tuple of one or more Stage, not {given!r}.")
    return stages


def differences(begun: Recipe, wanted: Recipe) -> Iterator[str]:
    """How the stages that have begun differ from those wanted, but for their lengths."""
    if len(wanted) < len(begun):
        yield f"{len(begun)} stages"
    for pair in zip(begun, wanted, strict=False):
        old, new = (stage.as_data() for stage in pair)
        if old["learner"] != new["learner"]:
            yield f"the learner {old['learner']}"
            continue
        for part in ("settings", "changes"):
            old, new = old | old.pop(part), new | new.pop(part)
        ignored = ("settings", "changes", "steps")
        names = (n for n in {**old, **new} if n not in ignored and old.get(n) != new.get(n))
        yield from (f"{name}={old.get(name)}" for name in names)

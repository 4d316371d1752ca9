"""Merging the keyword arguments of `gym.make` over a task."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any

import mujoco

from locomanip.core.hooks import HasSlots
from locomanip.core.registry import resolve_task
from locomanip.core.task import Observation, Reward, Task

Overrides = Mapping[str, Any] | None
MAX_SUBSTEPS = 10_000


def configure(
    task: Task | str,
    *,
    rewards: Overrides = None,
    observations: Overrides = None,
    critic_observations: Overrides = None,
    terminations: Overrides = None,
    events: Overrides = None,
    commands: Overrides = None,
    randomize: bool = True,
    noise: float = 1.0,
    flat: bool = False,
    edit_spec: Callable[[mujoco.MjSpec], object] | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> Task:
    """A copy of `task`, which may be given as `"module:name"`, with the user's changes.

    Args:
        task: The task to start from.
        rewards: By name, None drops a term, a number reweights it, a term replaces it, and
            `(term, weight)` replaces or adds one.
        observations: Likewise, where the number is a scale. An `Observation` also sets noise.
        critic_observations: Likewise, for the critic.
        terminations: By name, None drops a term, and a term replaces or adds one.
        events: Likewise.
        commands: Likewise, for what draws the commands. To hold one fixed, use `command=`.
        randomize: Whether to keep the task's randomisation and pushes.
        noise: Scales all observation noise.
        flat: Observe one row, even in a task that has a key per term.
        edit_spec: Changes the `MjSpec` in place before it is compiled. A new timestep changes
            the number of substeps, and not the control period.
        render_mode: With None, the displays are dropped.
        **options: The task's own, such as `force_source`.
    """
    own: Task = resolve_task(task)
    for name, value in options.items():
        if name not in own.options:
            valid = f" The task's own are: {', '.join(own.options)}." if own.options else ""
            raise TypeError(f"The env got an unexpected keyword argument {name!r}.{valid}")
        own = own.options[name](own, value)
    if edit_spec is not None:
        own = _with_edit(own, edit_spec)
    if flat and own.images:
        raise ValueError("An image does not fit in a row. Leave out either `flat` or the camera.")
    if not (_is_number(noise) and noise >= 0):
        raise ValueError(f"noise must be a number, zero or more, not {noise!r}.")

    def observed(group: str, terms: Mapping[str, Observation], changes: Overrides) -> Any:
        merged = _merge(group, terms, changes, Observation)
        if not merged:
            raise ValueError(f"{group}= drops every term. At least one must remain.")
        return {name: entry._replace(noise=entry.noise * noise) for name, entry in merged.items()}

    if inner := own.controller:
        inner = inner._replace(observations=observed("controller", inner.observations, None))
    all_events = _merge("events", {**own.events, **own.randomization}, events)
    left_out = set() if randomize else set(own.randomization) - set(events or ())
    changed = dataclasses.replace(
        own,
        rewards=_merge("rewards", own.rewards, rewards, Reward),
        observations=observed("observations", own.observations, observations),
        critic_observations=observed(
            "critic_observations", own.critic_observations, critic_observations
        ),
        terminations=_merge("terminations", own.terminations, terminations),
        events={name: event for name, event in all_events.items() if name not in left_out},
        randomization={},
        commands=_merge("commands", own.commands, commands),
        keyed=own.keyed and not flat,
        controller=inner,
        displays=own.displays if render_mode else {},
        noise=own.noise * noise,
    )
    _check_names(changed)
    _check_commands(changed)
    return changed


def _check_names(task: Task) -> None:
    """Refuse a term that would hide, or be taken for, something that the env itself names."""
    keys = {"actor", "critic", *task.images} if task.keyed else set()
    frames = {
        f"{n}[-{age}]" for names, count in task.history for n in names for age in range(count)
    }
    for group, taken in ("observations", keys | frames), ("terminations", {"diverged", "timeout"}):
        if clashes := taken & set(getattr(task, group)):
            raise ValueError(
                f"The env uses the name {clashes.pop()!r} itself. Rename it in {group}."
            )


def _check_commands(task: Task) -> None:
    for name, command in task.commands.items():
        if not isinstance(command, HasSlots):
            raise TypeError(f"The command {name!r} needs a method `slots` that names its values.")


def _merge(
    group: str, own: Mapping[str, Any], changes: Overrides, entry: type | None = None
) -> dict[str, Any]:
    """`entry` is the tuple that pairs a term with its numbers, in groups that have them."""
    if not isinstance(changes, Mapping | None):
        raise TypeError(f"{group}= must be a dict from names to changes, not {changes!r}.")
    merged = dict(own)
    for name, change in (changes or {}).items():
        match change:
            case _ if not isinstance(name, str):
                raise TypeError(f"The names in {group}= must be strings, not {name!r}.")
            case Mapping() | [Mapping(), *_]:
                raise TypeError(
                    f"{group}[{name!r}] holds a dict in place of a term. A term is code, which a "
                    "spec does not keep in JSON. Register a task that has it, or pass it again."
                )
            case None | Real() if name not in own:
                raise ValueError(f"{group}= has no term {name!r}. Valid names: {', '.join(own)}.")
            case None:
                del merged[name]
            case _ if entry and _is_number(change):
                merged[name] = entry(own[name].term, change, *own[name][2:])
            case (term, *numbers) if entry and _fits(entry, term, numbers):
                kept = own[name][1 + len(numbers) :] if name in own else ()
                merged[name] = entry(term, *numbers, *kept)
            case _ if not callable(change):
                forms = "a term, (term, finite number), a finite number" if entry else "a term"
                raise TypeError(f"{group}[{name!r}] must be {forms} or None, not {change!r}.")
            case term if entry is None:
                merged[name] = term
            case term:
                merged[name] = own[name]._replace(term=term) if name in own else entry(term, 1.0)
    return merged


def _fits(entry: Any, term: object, numbers: list[object]) -> bool:
    return (
        callable(term) and 0 < len(numbers) < len(entry._fields) and all(map(_is_number, numbers))
    )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _with_edit(task: Task, edit: Callable[[mujoco.MjSpec], object]) -> Task:
    if not callable(edit):
        raise TypeError(f"edit_spec must be a function of an MjSpec, not {edit!r}.")
    scene = partial(_edited, task.scene, edit)
    period, timestep = task.scene().option.timestep * task.substeps, scene().option.timestep
    substeps = round(period / timestep) if timestep > 0 else 0
    if not (
        0 < substeps <= MAX_SUBSTEPS and math.isclose(substeps * timestep, period, rel_tol=1e-4)
    ):
        raise ValueError(
            f"edit_spec sets a timestep of {timestep:g} s, but the control period of {period:g} s "
            f"must be a whole number of them, up to {MAX_SUBSTEPS}."
        )
    refinement = task.refinement * substeps / task.substeps
    return dataclasses.replace(task, scene=scene, substeps=substeps, refinement=refinement)


def _edited(
    scene: Callable[[], mujoco.MjSpec], edit: Callable[[mujoco.MjSpec], object]
) -> mujoco.MjSpec:
    spec = scene()
    result = edit(spec)
    return result if isinstance(result, mujoco.MjSpec) else spec

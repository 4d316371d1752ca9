"""`locomanip list` and `info`: what the tasks are made of."""

import dataclasses
import inspect
from pathlib import Path
from typing import Any

import gymnasium as gym

from locomanip.core.registry import env_ids, spec_of, task_of
from locomanip.core.tables import markdown_table
from locomanip.evaluation import protocols_of
from locomanip.learning import recipes_of
from locomanip.policies import reference_path


def list_tasks() -> None:
    """List the tasks."""
    rows = []
    for env_id in env_ids():
        env = _make(env_id)
        rows.append({
            "id": env_id,
            "actor": env.loop.observers["actor"].values.shape[1],
            "critic": env.state_space.shape[0],
            "action": env.action_space.shape[0],
            "reference policy": "yes" if reference_path(env_id) else "no",
        })  # fmt: skip
    print(markdown_table(rows))


def info(env_id: str, /) -> None:
    """Show a task's observations, rewards, terminations, events, protocols and recipes.

    Args:
        env_id: The task.
    """
    print("\n\n".join(f"{title}\n\n{table}" for title, table in term_tables(env_id).items()))
    print(f"\nProtocols: {', '.join(protocols_of(env_id))}")
    print(f"Recipes: {', '.join(recipes_of(env_id))}")


def refuse_to_replace(path: Path | None, *, force: bool) -> None:
    """Stop before any work is done if an output would overwrite a file."""
    if path is not None and path.exists() and not force:
        raise FileExistsError(f"{path} exists. Pass --force to replace it.")


def own_options(env_id: str, options: tuple[str, ...]) -> dict[str, Any]:
    """`NAME=VALUE` pairs as arguments of `gym.make`. Digits and True become what they say."""
    valid, pairs = task_of(env_id).options, [option.partition("=") for option in options]
    for name, equals, _ in pairs:
        if not equals or name not in valid:
            raise ValueError(
                f"--options takes NAME=VALUE, not {name!r}. "
                f"The names of {env_id}: {', '.join(valid) or 'none'}."
            )
    words = {"true": True, "false": False}
    return {
        name: int(value) if value.isdecimal() else words.get(value.lower(), value)
        for name, _, value in pairs
    }


def term_tables(env_id: str) -> dict[str, str]:
    """Markdown tables of a task's terms, which the docs also hold."""
    env = _make(env_id)
    task = env.loop.task

    def observed(group: str, terms: Any) -> list[dict[str, Any]]:
        """One row per term, with a slice for each of its frames."""
        sources, layout = env.loop.observers[group].sources, env.layout[group]
        scaled = any(entry.scale != 1 for entry in terms.values())
        return [
            {
                "name": name,
                "slice": _slices([span for at, span in layout.items() if sources[at] == name]),
                **({"scale": f"{scale:g}"} if scaled else {}),
                "noise": f"{noise:g}",
                "meaning": _summary(term),
            }
            for name, (term, scale, noise) in terms.items()
        ]

    sections = {
        "Actor observations": observed("actor", task.observations),
        "Critic observations": observed("critic", task.critic_observations),
        "Rewards": [
            {"name": name, "weight": f"{weight:g}", "formula": _summary(term)}
            for name, (term, weight) in task.rewards.items()
        ],
        "Terminations": [
            {"name": n, "term": f"`{_call(t)}`"} for n, t in task.terminations.items()
        ],
        "Events": [{"name": n, "term": f"`{_call(t)}`"} for n, t in task.events.items()],
    }
    return {title: markdown_table(rows) for title, rows in sections.items() if rows}


def _make(env_id: str) -> Any:
    return gym.make(spec_of(env_id)).unwrapped


def _slices(spans: list[slice]) -> str:
    """Of a long history, only the oldest and the newest frame."""
    texts = [f"{span.start}:{span.stop}" for span in spans]
    return ", ".join(texts if len(texts) <= 3 else (texts[0], "...", texts[-1]))


def _summary(term: Any) -> str:
    """The first line of the term's docstring, then its numbers."""
    line = (inspect.getdoc(term) or "").partition("\n")[0]
    numbers = {k: v for k, v in getattr(term, "__dict__", {}).items() if isinstance(v, float)}
    return " ".join([line, *(f"{name}={value:g}" for name, value in numbers.items())])


def _call(term: Any) -> str:
    """The term as one would write it, without the arguments left at their defaults."""
    if isinstance(term, tuple) and len(term) > 3:
        return f"({term[0]!r}, ...)"
    if not dataclasses.is_dataclass(term):
        return getattr(term, "__name__", None) or repr(term)
    values = [(field, getattr(term, field.name)) for field in dataclasses.fields(term)]
    given = (f"{field.name}={_call(value)}" for field, value in values if value != field.default)
    return f"{type(term).__name__}({', '.join(given)})"

"""Collecting the checks, running them on an id, and saying how each went."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Literal, NamedTuple
from unittest import SkipTest

from locomanip.testing.checks import episodes, interface, physics, seeds, terms, warp
from locomanip.testing.subject import WARP, Subject

Check = Callable[[Subject], None]


def _collect() -> dict[str, Check]:
    """Those on MuJoCo Warp come last, since its first run compiles for minutes."""
    on_cpu: dict[str, Check] = {}
    on_warp: dict[str, Check] = {}
    for module in (terms, seeds, interface, episodes, physics, warp):
        for name, function in vars(module).items():
            own = inspect.isfunction(function) and function.__module__ == module.__name__
            if not own or name.startswith("_"):
                continue
            sentence = name.replace("_", " ")
            if module is warp:
                on_warp[f"warp: {sentence}"] = function
            elif "device" in inspect.signature(function).parameters:
                on_cpu[sentence] = partial(function, device="cpu")
                on_warp[f"warp: {sentence}"] = partial(function, device=WARP)
            else:
                on_cpu[sentence] = function
    return on_cpu | on_warp


CHECKS = _collect()
"""Every check by its name, in the order in which they run."""


class Outcome(NamedTuple):
    """How one check went."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    reason: str = ""
    """Why it failed or was skipped."""

    def __str__(self) -> str:
        reason = textwrap.indent(self.reason, " " * 9)
        return f"{self.status:<8} {self.name}\n{reason}".rstrip()


def check(env_id: str, *, only: Sequence[str] = (), skip: Sequence[str] = ()) -> None:
    """Hold a task to the contract, and print each check with its outcome.

    Args:
        env_id: A registered id, which may be written `"module:Id"`.
        only: Run only the checks with one of these words in their name.
        skip: Leave out the checks with one of these in their name, such as `"warp"`.

    Raises:
        AssertionError: If any check failed. It gives each cause.
    """
    results = []
    for outcome in outcomes(env_id, only=only, skip=skip):
        print(outcome, flush=True)
        results.append(outcome)
    counts = Counter(outcome.status for outcome in results)
    print(f"{env_id}:", ", ".join(f"{count} {status}" for status, count in counts.items()))
    if failures := [str(outcome) for outcome in results if outcome.status == "failed"]:
        raise AssertionError("\n".join([f"{env_id} breaks the contract.", *failures]))


def outcomes(
    env_id: str, *, only: Sequence[str] = (), skip: Sequence[str] = ()
) -> Iterator[Outcome]:
    """Run the checks one by one, and print nothing. The arguments are those of `check`."""
    names = _named(only) if only else list(CHECKS)
    left_out = _named(skip)
    with closing(Subject(env_id)) as subject:
        subject.env()  # A task that cannot even start gives its one error, and not one per check.
        for name in names:
            if name in left_out:
                yield Outcome(name, "skipped", "It was left out.")
            else:
                yield _run(name, subject)


def _named(words: Sequence[str]) -> list[str]:
    words = [words] if isinstance(words, str) else words
    for word in words:
        if not any(word in name for name in CHECKS):
            raise ValueError(f"No check has {word!r} in its name. They are: {'; '.join(CHECKS)}.")
    return [name for name in CHECKS if any(word in name for word in words)]


def _run(name: str, subject: Subject) -> Outcome:
    try:
        CHECKS[name](subject)
    except SkipTest as reason:
        return Outcome(name, "skipped", str(reason))
    except AssertionError as error:
        return Outcome(name, "failed", str(error).strip())
    except Exception as error:  # The task's own code may raise anything.
        return Outcome(name, "failed", f"{type(error).__name__}: {error}")
    return Outcome(name, "passed")

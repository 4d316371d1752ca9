"""A way to score a policy."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from locomanip.core import Event, Task


class Protocol(NamedTuple):
    """`register(protocols=...)` takes these by name."""

    run: Callable[..., dict[str, Any]]
    """From a `Trial`, and the number of episodes if the user gives one, to fields of a `Report`:
    at least `episodes` and `estimates`."""
    fits: Callable[[Task], bool] = lambda task: True
    """Whether it still applies to a variant of its task."""
    paper: Mapping[str, float] = {}
    """The figures to show beside the metrics. A variant has none."""
    score: str | None = None
    """The metric that tells whether a policy copes, for `robustness`. By default the first."""
    plotted: bool = False
    """Whether its reports have a picture."""
    leaves_out: tuple[Event, ...] = ()
    """Draws of the task that `Trial.without` always drops."""
    refuses: tuple[str, ...] = ()
    """`env_kwargs` that other protocols allow, but that would change what its score means."""

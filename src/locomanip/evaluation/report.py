"""The result of an evaluation: estimates with intervals, beside the reference and the paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from locomanip.core.extras import require
from locomanip.core.files import replacing_path
from locomanip.core.tables import markdown_table

_Z = 1.96


class Estimate(NamedTuple):
    """A value and its 95% confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of_mean(cls, samples: np.ndarray) -> "Estimate":
        """By the normal approximation. One sample gives no interval."""
        mean, count = float(samples.mean()), len(samples)
        margin = _Z * float(samples.std(ddof=1)) / count**0.5 if count > 1 else np.nan
        return cls(mean, mean - margin, mean + margin)

    @classmethod
    def of_pooled_root(cls, squares: np.ndarray, steps: np.ndarray) -> "Estimate":
        """The root mean square over all steps, from each episode's mean square and length.

        Episodes are the samples, and the interval is that of a ratio by the delta method.
        """
        pooled = np.average(squares, weights=steps)
        ends = cls.of_mean(pooled + (squares - pooled) * steps / steps.mean())
        return cls(*np.sqrt(np.clip(ends, 0, None)).tolist())

    @classmethod
    def of_median(cls, samples: np.ndarray) -> "Estimate":
        """Between two of the sorted samples, by the normal approximation of their ranks."""
        ordered, count = np.sort(samples).tolist(), len(samples)
        outside = round((count - _Z * count**0.5) / 2) - 1
        ends = (ordered[outside], ordered[-1 - outside]) if outside >= 0 else (np.nan, np.nan)
        return cls(float(np.median(samples)), *ends)

    @classmethod
    def of_share(cls, successes: np.ndarray) -> "Estimate":
        """Wilson's interval, which stays honest when every trial succeeds."""
        return cls._wilson(float(successes.mean()), len(successes))

    @classmethod
    def of_grouped_share(cls, successes: np.ndarray) -> "Estimate":
        """Of (groups, trials), where the trials of a group may be alike.

        Wilson's interval for as many independent trials as would vary as much as the groups do.
        Where that cannot be told, each group counts as one trial.
        """
        share, groups = float(successes.mean()), len(successes)
        variance = float(successes.mean(1).var(ddof=1)) / groups if groups > 1 else 0.0
        count = share * (1 - share) / variance if variance else groups
        return cls._wilson(share, min(max(count, groups), successes.size))

    @classmethod
    def _wilson(cls, share: float, count: float) -> "Estimate":
        centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
        margin = _Z * (share * (1 - share) * count + _Z**2 / 4) ** 0.5 / (count + _Z**2)
        return cls(share, max(centre - margin, 0.0), min(centre + margin, 1.0))


@dataclass(frozen=True, kw_only=True)
class Report:
    """Print it for tables, or read `metrics`."""

    env_id: str
    protocol: str
    episodes: int
    seed: int
    estimates: Mapping[str, Estimate]
    conditions: Mapping[str, float] = field(default_factory=dict)
    """The departures from the protocol that were asked for."""
    reference: Mapping[str, float] = field(default_factory=dict)
    """The reference policy's metrics."""
    reference_run: Mapping[str, Any] = field(default_factory=dict)
    """Whether those are `stored`, and the `episodes` and `seed` behind them."""
    paper: Mapping[str, float] = field(default_factory=dict)
    rows: Sequence[Mapping[str, Any]] = ()
    """The breakdown by command, force or joint, in protocols that have one."""
    details: str = field(default="", repr=False)
    """That breakdown, as it is printed."""
    draw: Callable[["Report", Any], None] | None = field(default=None, repr=False)

    @property
    def metrics(self) -> dict[str, float]:
        """The value of each metric."""
        return {name: estimate.value for name, estimate in self.estimates.items()}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% confidence interval of each metric."""
        return {name: (low, high) for name, (_, low, high) in self.estimates.items()}

    def as_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with None for what is undefined."""
        names = ["env_id", "protocol", "episodes", "seed", "metrics", "intervals"]
        names += ["reference", "reference_run", "paper", "rows", "conditions"]
        return {"version": 1} | {name: _plain(getattr(self, name)) for name in names}

    def plot(self, path: str | PathLike[str]) -> None:
        """Save the protocol's picture, which needs the `viz` extra."""
        if self.draw is None:
            raise ValueError(f"The {self.protocol} protocol has no plot.")
        check_picture(path := Path(path))
        figure = require("matplotlib.figure", extra="viz").Figure((5.6, 4.6), layout="constrained")
        self.draw(self, figure)
        with replacing_path(path) as draft:
            figure.savefig(draft, dpi=110)

    def __str__(self) -> str:
        rows = [
            {
                "metric": name,
                "this policy": value,
                "95% interval": None if np.isnan(low) else f"{low:.3f} to {high:.3f}",
                "reference": self.reference.get(name),
                "paper": self.paper.get(name),
            }
            for name, (value, low, high) in self.estimates.items()
        ]
        title = (
            f"{self.env_id}, {self.protocol} protocol: {self.episodes} episodes, seed {self.seed}"
        )
        title += "".join(f", {name}={value:g}" for name, value in self.conditions.items())
        parts = title, markdown_table(rows), self._reference_note(), self.details
        return "\n\n".join(filter(None, parts))

    def _reference_note(self) -> str:
        if not (run := self.reference_run):
            return ""
        if not run["stored"]:
            return "The reference was run on the same episodes and settings."
        return (
            f"The reference's figures are stored: {run['episodes']} episodes, seed {run['seed']}, "
            "on the CPU with default options.\nTo run it on your settings, pass "
            "rerun_reference=True, or --rerun-reference."
        )


def check_picture(path: Path) -> None:
    """Matplotlib would add a suffix to a name that has none, and so write another file."""
    canvas = require("matplotlib.backend_bases", extra="viz").FigureCanvasBase
    if path.suffix[1:].lower() not in (kinds := canvas.get_supported_filetypes()):
        raise ValueError(f"A plot's name must end in one of .{', .'.join(kinds)}, unlike {path}.")


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value

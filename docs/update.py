"""Write the generated tables into the docs: `python docs/update.py`.

A table follows `<!-- terms ID: TITLE -->`, `<!-- scores ID: PROTOCOL -->` or
`<!-- overview all: PROTOCOL -->`, up to `<!-- end -->`.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from locomanip import env_ids
from locomanip.cli.tasks import term_tables
from locomanip.core.tables import markdown_table
from locomanip.evaluation.scoring import published

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "examples/mjlab/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
BLOCK = re.compile(r"(<!-- (terms|scores|overview) (\S+): (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def scores(env_id: str, protocol: str) -> str:
    """The reference policy's stored report."""
    report = published(env_id, protocol)
    if protocol == "gait":
        return markdown_table(report["rows"], digits=2)
    rows = [
        {
            "metric": f"`{name}`",
            "reference": value,
            "95% interval": None if low is None else f"{low:.3f} to {high:.3f}",
        }
        | ({"paper": report["paper"].get(name)} if report["paper"] else {})
        for name, value in report["metrics"].items()
        for low, high in [report["intervals"][name]]
    ]
    return markdown_table(rows)


def overview(protocol: str) -> str:
    """Every id that has a stored report of this protocol."""
    reports = {env_id: own for env_id in env_ids() if (own := published(env_id, protocol))}
    if protocol == "robustness":
        return markdown_table(_sweeps(reports))
    rows = [
        {"id": f"`{env_id}`"}
        | {
            f"`{name}`": "{:.4g} ({:.4g} to {:.4g})".format(*np.round([value, *ends], 2))
            for name, value in report["metrics"].items()
            for ends in [report["intervals"][name]]
        }
        for env_id, report in reports.items()
    ]
    return markdown_table(rows)


def _sweeps(reports: dict[str, Any]) -> list[dict[str, str]]:
    """A row for each condition, with each id's values and scores."""
    rows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for env_id, report in reports.items():
        for row, score in zip(report["rows"], report["metrics"].values(), strict=True):
            value = "" if row["value"] is None else f"{row['value']:g}: "
            rows[row["condition"]][f"`{env_id}`"].append(f"{value}**{score:.2f}**")
    return [
        {"condition": name} | {env_id: ", ".join(cells) for env_id, cells in own.items()}
        for name, own in rows.items()
    ]


def updated(page: Path) -> str:
    """The page's text with each table generated anew."""

    def block(match: re.Match[str]) -> str:
        start, kind, env_id, name, end = match.groups()
        if kind == "terms":
            table = term_tables(env_id)[name]
        else:
            table = scores(env_id, name) if kind == "scores" else overview(name)
        return f"{start}{table}\n{end}"

    return BLOCK.sub(block, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(updated(page), encoding="utf-8")

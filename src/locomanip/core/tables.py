"""Tables that read well both in a terminal and in the docs."""

import math
from collections.abc import Mapping, Sequence
from typing import Any


def markdown_table(rows: Sequence[Mapping[str, Any]], digits: int = 3) -> str:
    """Aligned Markdown. The first row's keys are the header; None and NaN are left blank."""

    def text(value: Any) -> str:
        if isinstance(value, float):
            return "" if math.isnan(value) else f"{value:.{digits}f}"
        return "" if value is None else str(value).replace("|", r"\|")

    header, *body = [list(rows[0]), *([text(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    lines = header, ["-" * width for width in widths], *body
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)

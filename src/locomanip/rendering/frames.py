"""The frames of a large batch, which would take minutes and gigabytes to draw all at once."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any


class LazyFrames(Sequence):
    """A frame for each world, drawn when it is first read."""

    def __init__(self, draw: Callable[[int], Any], worlds: int) -> None:
        self._draw, self._worlds = cache(draw), range(worlds)

    def __len__(self) -> int:
        return len(self._worlds)

    def __getitem__(self, index: Any) -> Any:
        worlds = self._worlds[index]
        return tuple(map(self._draw, worlds)) if isinstance(worlds, range) else self._draw(worlds)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self[:],)

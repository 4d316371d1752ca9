"""Every optional attribute and method that a term may have.

A term inherits nothing: to have the member is enough, and a function can be given it as an
attribute. Testing for a protocol is slow, so the loop does it while the env is built.
"""

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, runtime_checkable

import mujoco
import numpy as np

from locomanip.core.slots import Slots
from locomanip.core.state import State
from locomanip.physics import Array

_T = TypeVar("_T")

Moment: TypeAlias = Literal["model", "reset", "posed", "step"]
"""When an event runs.

- `"model"`: draws `state.field(...)` anew at a reset, starting from the nominal values. It always
  runs on NumPy, and may change nothing but fields.
- `"reset"`: sets the start of an episode. Sensors are not yet up to date.
- `"posed"`: goes on with that start, once the sensors are up to date.
- `"step"`: runs before the physics of every step, with all worlds selected.
"""


@runtime_checkable
class HasEager(Protocol):
    """Any term."""

    @property
    def eager(self) -> bool:
        """True keeps it out of CUDA graphs, which would not see its Python values change."""


@runtime_checkable
class HasSlots(Protocol):
    """An observation. Actions and commands have to have this, as a method."""

    @property
    def slots(self) -> Slots | Callable[[State], Slots]:
        """The name of each value, and how it mirrors."""


@runtime_checkable
class HasIsFailure(Protocol):
    """A termination."""

    @property
    def is_failure(self) -> bool:
        """False makes it neither a failure nor a success."""


@runtime_checkable
class HasWhen(Protocol):
    """An event."""

    @property
    def when(self) -> Moment:
        """The moment at which it runs."""


@runtime_checkable
class HasEventDraw(Protocol):
    """An event."""

    def draw(self, scene: mujoco.MjvScene, data: mujoco.MjData) -> None:
        """Add to the rendered scene of this world."""


@runtime_checkable
class HasStart(Protocol):
    """An action."""

    def start(self, state: State, mask: Array) -> None:
        """Prepare the masked worlds at a reset, before the events."""


@runtime_checkable
class HasParse(Protocol):
    """A command."""

    def parse(self, state: State, value: Any) -> Any:
        """Turn what the user holds into one row, or one per world."""


@runtime_checkable
class HasCheck(Protocol):
    """A command."""

    def check(self, state: State, rows: np.ndarray) -> None:
        """Raise `ValueError` if the rows that the user holds are out of range."""


@runtime_checkable
class HasRanges(Protocol):
    """A command."""

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """The label and the ends of each slider in the browser."""


@runtime_checkable
class HasCommandDraw(Protocol):
    """A command."""

    def draw(self, scene: mujoco.MjvScene, root: Any, value: np.ndarray) -> None:
        """Add to a rendered scene. `root` is the base's `data.body(...)`."""


def is_eager(term: object) -> bool:
    """Its `eager`. By default a term may be captured."""
    return isinstance(term, HasEager) and term.eager


def moment_of(event: object) -> Moment:
    """Its `when`. By default an event runs at a reset."""
    return event.when if isinstance(event, HasWhen) else "reset"


def slots_of(term: object, state: State, size: int) -> Slots:
    """Its `slots`. By default they are numbered, and cannot be mirrored."""
    if not (isinstance(term, HasSlots) and (slots := term.slots)):
        return Slots(tuple(map(str, range(size))))
    return slots(state) if callable(slots) else slots


def runs(when: Moment) -> Callable[[_T], _T]:
    """Decorate an event function with its `when`. A class defines `when` itself."""
    return _adding("when", when)


def with_slots(slots: Slots | Callable[[State], Slots]) -> Callable[[_T], _T]:
    """Decorate an observation function with its slots. A class defines `slots` itself."""
    return _adding("slots", slots)


def _adding(hook: str, value: object) -> Callable[[_T], _T]:
    def decorate(term: _T) -> _T:
        setattr(term, hook, value)
        return term

    return decorate

"""What each kind of term has to be. `hooks` declares what it may offer besides."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from locomanip.core.slots import Slots
from locomanip.core.state import State
from locomanip.physics import Array

Term: TypeAlias = Callable[[State], Array]
"""From the batch's state to one row per world: an observation, a reward or a termination."""

Event: TypeAlias = Callable[[State, Array], None]
"""Changes the worlds that a mask selects, at a reset unless it has the hook `when`."""


class Action(Protocol):
    """Turns `state.action`, which lies in [-1, 1], into MuJoCo's controls."""

    @property
    def name(self) -> str:
        """What `layout["action"]` calls these values."""

    def slots(self, state: State) -> Slots:
        """The name of each action value, and how it mirrors."""

    def metadata(self, state: State) -> dict[str, Any]:
        """What it takes to apply these actions on a robot, as plain data."""

    def __call__(self, state: State) -> None: ...


class Command(Protocol):
    """What the policy is asked to do."""

    def slots(self, state: State) -> Slots:
        """The name of each command value, and how it mirrors."""

    def __call__(self, state: State) -> Array:
        """The current command. A reset of other worlds calls this again within one step."""

"""What happens to the robot in the middle of an episode."""

from dataclasses import dataclass

from locomanip.core import Array, Event, State
from locomanip.core.hooks import is_eager, moment_of
from locomanip.sensors import axis
from locomanip.sensors.joints import free_qvel


@dataclass(frozen=True)
class Every:
    """Run `event` after each `low` to `high` seconds, drawn per world."""

    low: float
    high: float
    event: Event
    when = "step"

    def __post_init__(self) -> None:
        if moment_of(self.event) == "model":
            raise ValueError(f"Every cannot run {self.event}: a model is drawn only at a reset.")

    @property
    def eager(self) -> bool:
        """The event's own."""
        return is_eager(self.event)

    def __call__(self, state: State, mask: Array) -> None:
        if state.any(due := state.every(self.low, self.high)):
            self.event(state, due & mask & (state.steps > 0))


@dataclass(frozen=True)
class Push:
    """Add a uniform kick to the base's velocity, within these limits along the world's axes."""

    linear: tuple[float, float, float]
    """In m/s."""
    angular: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """In rad/s."""

    def __call__(self, state: State, mask: Array) -> None:
        root = state.task.root
        kick = state.uniform(-1.0, 1.0, 6) * state.array((*self.linear, *self.angular))
        kick *= mask[:, None]
        qvel = free_qvel(state, root)
        qvel[:, :3] += kick[:, :3]
        for i, which in enumerate("xyz"):  # A free joint's angular velocity is in its own axes.
            qvel[:, 3 + i] += (axis(state, which, root) * kick[:, 3:]).sum(-1)


@dataclass(frozen=True)
class Shove:
    """Replace the base's first `dofs` speeds with uniform draws up to `speed`, in m/s or rad/s."""

    speed: float
    dofs: int = 2
    """2 for its velocity along x and y, and 6 for all of its motion."""

    def __call__(self, state: State, mask: Array) -> None:
        speeds = state.uniform(-self.speed, self.speed, self.dofs)
        state.put(free_qvel(state, state.task.root), mask, speeds, slice(self.dofs))

"""Where the robot's weight is, and where it is going."""

from dataclasses import dataclass

from locomanip.core import Array, Sensor, State
from locomanip.maths import length
from locomanip.sensors.frames import axis, position


def centre_from_feet(state: State, feet: tuple[str, ...]) -> Array:
    """(worlds, feet, 3): from each foot to the robot's centre of mass, in m and world axes."""
    centre = state.read(Sensor("subtreecom", state.task.root, types=("body",)))
    return centre[:, None] - position(state, feet)


@dataclass(frozen=True)
class Pendulum:
    """The robot as a linear inverted pendulum over its feet. Vectors are in m and world axes."""

    feet: tuple[str, ...]
    """Sites or bodies."""
    seconds: float
    """Its time constant: the root of the centre of mass's height over gravity."""
    sole_ahead: float = 0.0
    """How far the middle of a sole lies along its foot's x axis, in m."""

    def capture_point(self, state: State) -> Array:
        """(worlds, 3): where the feet would have to be to stop it, seen from their middle."""
        velocity = state.read(Sensor("subtreelinvel", state.task.root, types=("body",)))
        return centre_from_feet(state, self.feet).mean(1) + velocity * self.seconds

    def imbalance(self, state: State) -> Array:
        """(worlds,): the level distance from the middle of the soles to the capture point."""
        middle = self.sole_ahead * axis(state, "x", self.feet).mean(1)
        return length((self.capture_point(state) - middle)[:, :2])

    def from_soles(self, state: State) -> Array:
        """(worlds, feet, 2): the level vector from the middle of each sole to the capture point."""
        feet = position(state, self.feet)
        soles = feet + self.sole_ahead * axis(state, "x", self.feet)
        return ((self.capture_point(state) + feet.mean(1))[:, None] - soles)[..., :2]

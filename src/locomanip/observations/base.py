"""How the base stands: its attitude, its height and its balance."""

from dataclasses import dataclass

from locomanip.commands import standing
from locomanip.core import VECTOR, Array, Slots, State, with_slots
from locomanip.sensors import axis, ground
from locomanip.sensors.balance import Pendulum, centre_from_feet
from locomanip.sensors.hands import hand_drift


@with_slots(Slots(("roll", "pitch"), (-1, 1)))
def roll_and_pitch(state: State) -> Array:
    """The base's roll and pitch, in rad."""
    return ground.roll_and_pitch(state)


@with_slots(VECTOR)
def heading(state: State) -> Array:
    """Where the base faces: its x axis, a unit vector in world axes."""
    return axis(state, "x", state.task.root)


@with_slots(Slots(("base", "ground"), (1, 1)))
def stance_height(state: State) -> Array:
    """The base's height over the ground's mean level, and that level, in m."""
    return state.xp.stack((ground.base_height(state), ground.ground_level(state)), -1)


@with_slots(Slots(("x", "y", "yaw"), (1, -1, -1)))
def from_stance(state: State) -> Array:
    """The base's shift, in m, and its turn, in rad, since it last walked, or from the origin."""
    return standing.from_stance(state)


@dataclass(frozen=True)
class CentreOfMass:
    """The robot's centre of mass as seen from each foot, in m and world axes."""

    feet: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        return centre_from_feet(state, self.feet)

    def slots(self, state: State) -> Slots:
        """Three per foot."""
        return VECTOR.per(self.feet)


@dataclass(frozen=True)
class CapturePoint:
    """Where the feet would have to be to stop the robot, from their middle, in m and world axes."""

    pendulum: Pendulum
    slots = VECTOR

    def __call__(self, state: State) -> Array:
        return self.pendulum.capture_point(state)


@dataclass(frozen=True)
class HandDrift:
    """From where its arm's pose means each hand to where it is, in m and world axes."""

    hands: tuple[str, ...]
    feet: tuple[str, ...]
    stance: tuple[float, float, float]
    """From the middle of the feet to the base, in m."""

    def __call__(self, state: State) -> Array:
        return hand_drift(state, self.hands, self.feet, self.stance)

    def slots(self, state: State) -> Slots:
        """Three per hand."""
        return VECTOR.per(self.hands)

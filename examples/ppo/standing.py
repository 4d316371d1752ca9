"""Terms that help to train the H1-2, beyond the paper's. None of them reaches the actor."""

from dataclasses import dataclass

from locomanip import observations, rewards, sensors
from locomanip.core import VECTOR, Array, Observation, Sensor, State, with_slots
from locomanip.envs.h1_2_force_stand import TASK
from locomanip.envs.h1_2_standing import FEET
from locomanip.maths import length
from locomanip.robots import h1_2

HANDS_IN_PLACE = rewards.HandsInPlace(h1_2.HANDS, h1_2.FEET, stance=(0.02, 0.0, 0.96))
FOOT_TRAVEL = rewards.FootTravel(h1_2.FEET)
PENDULUM_SECONDS = 0.31
"""The root of the centre of mass's height over gravity."""
SOLE_MIDDLE = 0.044
"""How far ahead of the ankle it lies, in m."""


@with_slots(VECTOR.per(h1_2.HANDS))
def hand_drift(state: State) -> Array:
    """How far each hand is from its place."""
    return HANDS_IN_PLACE.drift(state)


@with_slots(VECTOR.per(h1_2.FEET))
def balance(state: State) -> Array:
    """The robot's centre of mass as seen from each foot, in world axes."""
    centre = state.read(Sensor("subtreecom", h1_2.PELVIS, types=("body",)))
    return centre[:, None] - sensors.position(state, h1_2.FEET)


@with_slots(VECTOR)
def capture_point(state: State) -> Array:
    """Where the feet would have to be to stop the robot, as seen from the middle of them."""
    velocity = state.read(Sensor("subtreelinvel", h1_2.PELVIS, types=("body",)))
    return balance(state).mean(1) + velocity * PENDULUM_SECONDS


def imbalance(state: State) -> Array:
    """How far the capture point is from the middle of the soles, in m."""
    middle = SOLE_MIDDLE * sensors.axis(state, "x", h1_2.FEET).mean(1)
    return length((capture_point(state) - middle)[:, :2])


@dataclass(frozen=True)
class Toppling:
    """The imbalance is over `limit`, in m. The rest of such a fall teaches little."""

    limit: float

    def __call__(self, state: State) -> Array:
        return imbalance(state) > self.limit


@with_slots(VECTOR)
def heading(state: State) -> Array:
    """Where the base faces."""
    return sensors.axis(state, "x", h1_2.PELVIS)


CRITIC_EXTRAS = {
    "true_force": TASK.critic_observations["hand_force"],
    "hand_drift": Observation(hand_drift),
    "balance": Observation(balance),
    "capture_point": Observation(capture_point),
    "heading": Observation(heading),
    "foot_force": Observation(observations.ContactForces(FEET)),
}

"""Terms that help to train the H1-2, beyond the paper's. None of them reaches the actor."""

from dataclasses import dataclass

from locomanip import observations, rewards, sensors
from locomanip.core import VECTOR, Array, Observation, Sensor, State, Task, Term, with_slots
from locomanip.maths import length, squared
from locomanip.robots import h1_2
from locomanip.robots.h1_2 import ROBOT
from locomanip.tasks.h1_2 import force_stand, kitchen
from locomanip.tasks.h1_2.standing import FEET

HANDS_IN_PLACE = rewards.HandsInPlace(h1_2.HANDS, ROBOT.feet, stance=(0.02, 0.0, 0.96))
FOOT_TRAVEL = rewards.FootTravel(ROBOT.feet)
PENDULUM_SECONDS = 0.31
"""The root of the centre of mass's height over gravity."""
SOLE_MIDDLE = 0.044
"""How far ahead of the ankle it lies, in m."""


@with_slots(VECTOR.per(h1_2.HANDS))
def hand_drift(state: State) -> Array:
    """How far each hand is from its place."""
    return HANDS_IN_PLACE.drift(state)


@with_slots(VECTOR.per(ROBOT.feet))
def balance(state: State) -> Array:
    """The robot's centre of mass as seen from each foot, in world axes."""
    centre = state.read(Sensor("subtreecom", ROBOT.base, types=("body",)))
    return centre[:, None] - sensors.position(state, ROBOT.feet)


@with_slots(VECTOR)
def capture_point(state: State) -> Array:
    """Where the feet would have to be to stop the robot, as seen from the middle of them."""
    velocity = state.read(Sensor("subtreelinvel", ROBOT.base, types=("body",)))
    return balance(state).mean(1) + velocity * PENDULUM_SECONDS


def imbalance(state: State) -> Array:
    """How far the capture point is from the middle of the soles, in m."""
    middle = SOLE_MIDDLE * sensors.axis(state, "x", ROBOT.feet).mean(1)
    return length((capture_point(state) - middle)[:, :2])


def missed_step(state: State) -> Array:
    """From 0 to 1: the capture point is beyond the feet, and no foot is on its way there.

    Noise alone hardly ever takes a step, so each part of one counts: shifting the weight, lifting
    a foot, and swinging it.
    """
    xp, feet = state.xp, sensors.position(state, ROBOT.feet)
    soles = feet + SOLE_MIDDLE * sensors.axis(state, "x", ROBOT.feet)
    ways = ((capture_point(state) + feet.mean(1))[:, None] - soles)[..., :2]
    span = ways[:, 0] - ways[:, 1]
    between = ((ways[:, 0] * span).sum(-1) / (squared(span) + 1e-6)).clip(0.0, 1.0)
    beyond = ways[:, 0] - between[:, None] * span
    need = ((length(beyond) - 0.09) / 0.06).clip(0.0, 1.0)

    lifted = (abs(feet[:, 0, 2] - feet[:, 1, 2]) / 0.07).clip(0.0, 1.0)
    towards = (sensors.linear_velocity(state, ROBOT.feet)[..., :2] * beyond[:, None]).sum(-1)
    swung = (xp.amax(towards, -1) / (1.5 * length(beyond) + 1e-6)).clip(0.0, 1.0)
    return need * (1 - 0.2 * _weight_shift(state) - 0.3 * lifted - 0.5 * swung)


def marching(state: State) -> Array:
    """From 0 to 1: the weight is on one foot, and the other is off the ground."""
    heights = state.xp.amin(sensors.position(state, h1_2.SOLE_SITES)[..., 2].reshape(-1, 2, 3), -1)
    lifted = (abs(heights[:, 0] - heights[:, 1]) / 0.04).clip(0.0, 1.0)
    return 0.5 * _weight_shift(state) + 0.5 * lifted


def _weight_shift(state: State) -> Array:
    """Near 1 with all the weight on one foot."""
    loads = FEET.force(state, substeps=True)[..., 2].mean(1)
    return abs(loads[:, 0] - loads[:, 1]) / (loads.sum(-1) + 100.0)


@dataclass(frozen=True)
class Toppling:
    """The imbalance is over `limit`, in m. The rest of such a fall teaches little."""

    limit: float

    def __call__(self, state: State) -> Array:
        return imbalance(state) > self.limit


@with_slots(VECTOR)
def heading(state: State) -> Array:
    """Where the base faces."""
    return sensors.axis(state, "x", ROBOT.base)


REWARDS: dict[str, Term] = {
    "hand_drift": HANDS_IN_PLACE,
    "foot_drift": FOOT_TRAVEL,
    "imbalance": imbalance,
    "marching": marching,
    "missed_step": missed_step,
}


def toppling(limit: float) -> Term:
    """Ends an episode once the imbalance is over `limit`, in m."""
    return Toppling(limit)


def critic_extras(task: Task) -> dict[str, Observation]:
    """The critic's own forces become a latent, so the task's true ones are among these."""
    return {
        "true_force": task.critic_observations["hand_force"],
        "hand_drift": Observation(hand_drift),
        "balance": Observation(balance),
        "capture_point": Observation(capture_point),
        "heading": Observation(heading),
        "foot_force": Observation(observations.ContactForces(FEET)),
    }


STAND, PICK, DOOR = (
    {
        "rewards": REWARDS,
        "terminations": {"toppling": toppling(0.35)},
        "critic_observations": critic_extras(task),
    }
    for task in (force_stand.TASK, kitchen.PICK, kitchen.DOOR)
)

"""The seated critic's group, turned into a state that a learned model can carry forward.

That state has no contact flags or forces, which jump, and nothing in the world's own axes.
"""

from locomanip import observations, sensors
from locomanip.core import VECTOR, Array, Observation, Sensor, Slots, State, with_slots
from locomanip.maths import cross, length
from locomanip.robots import g1, humanoid
from locomanip.tasks.g1 import chair
from locomanip.tasks.g1 import seated as g1_seated
from locomanip.tasks.g1 import velocity as g1_velocity

SOLE_EDGES = tuple(f"{side}_sole_{i}" for side in humanoid.SIDES for i in (0, 6))
HALF_SOLE = 0.0825
SITTING_POINT = (0.0, 0.0, -0.14)
"""In the pelvis's frame. Rocking on the seat hardly moves it."""
IMAGINED_REWARDS = ("linear_tracking", "yaw_tracking", "action_rate", "action_acceleration")
"""These follow from the state and the actions, so the model need not predict them."""


@with_slots(Slots(("one_end", "other_end"), (1, 1)).per(SOLE_EDGES))
def sole_corners(state: State) -> Array:
    """The height of each, in m."""
    middle, axis = (
        state.read(Sensor(kind, SOLE_EDGES, types=("geom",)))[..., 2]
        for kind in ("framepos", "framezaxis")
    )
    return state.xp.stack((middle + HALF_SOLE * axis, middle - HALF_SOLE * axis), -1)


@with_slots(VECTOR.per(("position", "velocity")).per(g1.ROBOT.foot_frames))
def feet(state: State) -> Array:
    """Their places as seen from the pelvis, and their velocities over the ground."""
    places = sensors.position(state, g1.ROBOT.foot_frames, g1.ROBOT.base)
    return state.xp.stack((places, sensors.local_linear_velocity(state, g1.ROBOT.foot_frames)), -2)


@with_slots(VECTOR)
def place_on_seat(state: State) -> Array:
    """Of the sitting point: ahead as the robot faces, to its left, and up from the seat, in m."""
    up = sensors.axis(state, "z", chair.SEAT, g1.ROBOT.base)
    left = cross(state.xp, up, state.array((1.0, 0.0, 0.0)))
    left = left / length(left).clip(1e-6, None)[:, None]
    point = state.array(SITTING_POINT) - sensors.position(state, chair.SEAT, g1.ROBOT.base)
    axes = cross(state.xp, left, up), left, up
    return state.xp.stack([(point * axis).sum(-1) for axis in axes], -1)


@with_slots(VECTOR)
def seat_tilt(state: State) -> Array:
    """The seat's normal minus the vertical, in the pelvis's axes."""
    return sensors.axis(state, "z", chair.SEAT, g1.ROBOT.base) - sensors.up(state, g1.ROBOT.base)


@with_slots(Slots(("cos", "sin", "rate"), (1, -1, -1)))
def chair_legs(state: State) -> Array:
    """Five times their angle to the pelvis, since all five are alike, and their yaw rate."""
    xp, (x, y, _) = state.xp, sensors.axis(state, "x", "chair_legs", g1.ROBOT.base).T
    angle, rate = 5 * xp.arctan2(y, x), sensors.angular_velocity(state, "chair_legs")[:, 2]
    return xp.stack((xp.cos(angle), xp.sin(angle), rate), -1)


STATE = {
    "place_on_seat": Observation(place_on_seat),
    "seat_tilt": Observation(seat_tilt),
    "chair_legs": Observation(chair_legs),
    "sole_corners": Observation(sole_corners),
    "feet": Observation(feet),
    "heights": Observation(observations.Heights((g1.ROBOT.base, chair.SEAT))),
    "torso_gravity": Observation(observations.Gravity(g1.TORSO)),
    "friction": Observation(observations.ModelValues("geom_friction", SOLE_EDGES[::2])),
}
_KEPT = (*g1_velocity.OBSERVATIONS, "linear_velocity", "seat_velocity")
_DROPPED = [name for name in g1_seated.TASK.critic_observations if name not in _KEPT]

CHANGES = {
    "critic_observations": dict.fromkeys(_DROPPED) | dict.fromkeys(STATE, 1.0),
    "rewards": {**dict.fromkeys((*IMAGINED_REWARDS, "foot_slip")), "foot_clearance": -0.5},
    # Falls come just after a command changes, or once the robot is at speed.
    "commands": {"velocity": {"seconds": (2.0, 7.0)}},
    "terminations": {
        "torso_tilt": {"degrees": 50.0},
        "chair_tilt": {"degrees": 25.0},
        "off_seat": {"seconds": 0.4},
    },
}
"""For a stage of the model-based learner. An episode ends as soon as it is lost."""

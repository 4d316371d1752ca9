"""Terms that help to train the G1, beyond the tasks'. None of them reaches the actor."""

from locomanip import observations, sensors
from locomanip.commands import command_size
from locomanip.core import VECTOR, Array, Sensor, Slots, State, Term, with_slots
from locomanip.envs.g1_velocity import FEET
from locomanip.robots import chair, g1

STEP_SECONDS, CLEARANCE = 0.45, 0.06
SOLE_EDGES = tuple(f"{side}_sole_{i}" for side in g1.SIDES for i in (0, 6))
HALF_SOLE = 0.0825


def striding(state: State) -> Array:
    """From 0 to 1, when moving: one foot stands and the other is lifted, for a step's time."""
    phase, heights = FEET.phase(state) * state.dt, sensors.position(state, g1.FOOT_SITES)[..., 2]
    single = (phase.prod(-1) < 0) & (state.xp.amax(phase, -1) < STEP_SECONDS)
    fresh = state.xp.amin(phase, -1) > -2 * STEP_SECONDS  # So that the feet take turns.
    lifted = (abs(heights[:, 0] - heights[:, 1]) / CLEARANCE).clip(None, 1.0)
    return (0.4 + 0.6 * lifted) * (single & fresh & (command_size(state) > 0.05))


@with_slots(Slots(("one_end", "other_end"), (1, 1)).per(SOLE_EDGES))
def sole_corners(state: State) -> Array:
    """The height of each, in m."""
    middle, axis = (
        state.read(Sensor(kind, SOLE_EDGES, types=("geom",)))[..., 2]
        for kind in ("framepos", "framezaxis")
    )
    return state.xp.stack((middle + HALF_SOLE * axis, middle - HALF_SOLE * axis), -1)


@with_slots(VECTOR.per(("position", "velocity")).per(g1.FOOT_SITES))
def feet(state: State) -> Array:
    """Their places as seen from the pelvis, and their velocities over the ground."""
    places = sensors.position(state, g1.FOOT_SITES, g1.PELVIS)
    return state.xp.stack((places, sensors.local_linear_velocity(state, g1.FOOT_SITES)), -2)


@with_slots(VECTOR)
def place_on_seat(state: State) -> Array:
    """From the pelvis to the point that is level with it over the seat's middle, in m."""
    seat = sensors.position(state, chair.SEAT, g1.PELVIS)
    normal = sensors.axis(state, "z", chair.SEAT, g1.PELVIS)
    return seat - normal * (seat * normal).sum(-1)[:, None]


@with_slots(Slots(("cos", "sin"), (1, -1)))
def chair_legs(state: State) -> Array:
    """Five times their angle to the pelvis, since all five are alike."""
    x, y, _ = sensors.axis(state, "x", "chair_legs", g1.PELVIS).T
    angle = 5 * state.xp.arctan2(y, x)
    return state.xp.stack((state.xp.cos(angle), state.xp.sin(angle)), -1)


REWARDS: dict[str, Term] = {"striding": striding}
CRITIC_EXTRAS: dict[str, Term | None] = {
    "sole_corners": sole_corners,
    "feet": feet,
    "height": observations.Heights((g1.PELVIS,)),
    "torso_gravity": observations.Gravity(g1.TORSO),
    "friction": observations.ModelValues("geom_friction", SOLE_EDGES[::2]),
}
SEATED_EXTRAS = CRITIC_EXTRAS | {
    "place_on_seat": place_on_seat,
    "chair_legs": chair_legs,
    # These are in world axes, and say little to a critic that does not know the heading.
    **dict.fromkeys(("caster_force", "seat_force", "sole_chair_force")),
}

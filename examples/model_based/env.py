"""The seated task, with the critic's group turned into a state that a model can carry forward.

That state has no contact flags or forces, which jump, and nothing in the world's own axes.
"""

from dataclasses import replace
from typing import Any

from locomanip import observations, sensors, terminations
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.commands import VELOCITY, VelocityCommand
from locomanip.core import VECTOR, Array, Sensor, Slots, State, with_slots
from locomanip.learning.model_based.settings import Config
from locomanip.maths import cross, length
from locomanip.robots import g1, humanoid
from locomanip.tasks.g1 import chair
from locomanip.tasks.g1 import seated as g1_seated
from locomanip.tasks.g1 import velocity as g1_velocity

SOLE_EDGES = tuple(f"{side}_sole_{i}" for side in humanoid.SIDES for i in (0, 6))
HALF_SOLE = 0.0825
SITTING_POINT = (0.0, 0.0, -0.14)
"""In the pelvis's frame. Rocking on the seat hardly moves it."""
SEATED_HEIGHT = 0.04
"""Of that point over the seat's middle, up to which the robot rests on it, in m."""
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


KEPT = (*g1_velocity.OBSERVATIONS, "linear_velocity", "seat_velocity")
STATE = {name: None for name in g1_seated.TASK.critic_observations if name not in KEPT} | {
    "place_on_seat": place_on_seat,
    "seat_tilt": seat_tilt,
    "chair_legs": chair_legs,
    "sole_corners": sole_corners,
    "feet": feet,
    "heights": observations.Heights((g1.ROBOT.base, chair.SEAT)),
    "torso_gravity": observations.Gravity(g1.TORSO),
    "friction": observations.ModelValues("geom_friction", SOLE_EDGES[::2]),
}


def make_env(config: Config, action_scale: float) -> RslRlVecEnv:
    """Commands change more often than in the task, and an episode ends once it is lost."""
    rewards: dict[str, Any] = dict.fromkeys((*IMAGINED_REWARDS, "foot_slip"))
    return RslRlVecEnv(
        config.env_id,
        config.worlds,
        action_scale=action_scale,
        num_threads=config.threads,
        task=replace(
            g1_seated.TASK, commands={VELOCITY: VelocityCommand(seconds=config.command_seconds)}
        ),
        rewards=rewards | {"foot_clearance": -0.5},
        critic_observations=STATE,
        terminations={
            "torso_tilt": terminations.Tilted(g1.TORSO, 50.0),
            "chair_tilt": terminations.Tilted(chair.SEAT, 25.0),
            "off_seat": terminations.LostContact(g1_seated.SITTING, seconds=0.4),
        },
    )

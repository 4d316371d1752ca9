"""`Go2Valve-v0`: grip, twist and let go until a valve is tight, which only touch can tell."""

from math import pi, radians

from locomanip import sensors
from locomanip.core import SCALAR, Array, Reward, State, Viewpoint, with_slots
from locomanip.maths import length
from locomanip.robots.go2_d1 import FINGERS, GRIPPER
from locomanip.sensors.joints import qpos_index
from locomanip.tasks.touch import station
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.judging import Distance, ever
from locomanip.tasks.touch.station import Station, drawn, vector

VALVE, HANDLE = "valve", "handle"
FREE_TORQUE, STIFFNESS = 0.02, 0.6
"""The friction is FREE_TORQUE, in N m, plus STIFFNESS for each rad past the seat."""
TIGHT = radians(25), radians(75)
"""Past the seat."""
NEAR, WITHDRAWN = 0.035, 0.12
"""The gripper's distances from the handle, in m."""
COVERING = 0.03
"""Fingers less than this far apart hide it, in m."""


@station.runs("posed")
def place_valve(state: State, mask: Array) -> None:
    """The handle starts at a random angle."""
    at = vector(state, drawn(state, "valve_x"), 0.0, drawn(state, "valve_z"))
    station.place(state, mask, VALVE, at, vector(state, 0.0, 0.0, drawn(state, "valve_yaw")))


@with_slots(SCALAR)
def past_seat(state: State) -> Array:
    """How far the valve has turned past the angle where it starts to tighten, in rad."""
    return state.qpos[:, qpos_index(state, (VALVE,))][:, 0] - drawn(state, "seat")


@station.runs("step")
def tighten(state: State, mask: Array) -> None:
    """The handle keeps turning, so no stop can be seen."""
    friction = state.field("dof_frictionloss")[:, int(state.model.joint(VALVE).dofadr[0])]
    state.put(friction, mask, FREE_TORQUE + STIFFNESS * past_seat(state).clip(0.0, None))


def in_grip(state: State) -> Array:
    """The fingers are closed on the handle. How far it lags them would give its torque away."""
    near = length(sensors.position(state, GRIPPER, HANDLE)) < NEAR
    return near & (state.qpos[:, qpos_index(state, FINGERS)].sum(-1) < COVERING)


def withdrawn(state: State) -> Array:
    """The gripper has been at the handle, and is now 0.12 m away. That ends the episode."""
    distance = length(sensors.position(state, GRIPPER, HANDLE))
    return ever(state, withdrawn, distance < NEAR) & (distance > WITHDRAWN)


def tight(state: State) -> Array:
    """The gripper withdrew with the valve 25° to 75° past its seat."""
    return withdrawn(state) & (past_seat(state) >= TIGHT[0])


def loose(state: State) -> Array:
    """It withdrew before that."""
    return withdrawn(state) & (past_seat(state) < TIGHT[0])


def overtight(state: State) -> Array:
    """The valve is more than 75° past its seat."""
    return past_seat(state) > TIGHT[1]


def turn_cost(state: State) -> Array:
    """The turns that are left until the valve is tight, up to 1."""
    return ((TIGHT[0] - past_seat(state)) / (2 * pi)).clip(0.0, 1.0)


def hand_cost(state: State) -> Array:
    """tanh(d / 0.1 m), with d from the gripper to the handle; once it is tight, 1 minus that."""
    away = Distance(GRIPPER, HANDLE)(state)
    return state.xp.where(past_seat(state) < TIGHT[0], away, 1 - away)


STATION = Station(
    props=("valve",),
    seconds=60.0,
    variables={
        "valve_x": (0.42, 0.46),
        "valve_z": (0.08, 0.12),
        "valve_yaw": (-pi, pi),
        "seat": (radians(200), radians(350)),
    },
    arm=(0.0, 1.03, -0.04, 0.0, 0.58, 0.0),
    events={"valve": place_valve, "tighten": tighten},
    fixtures=(HANDLE,),
    covered=in_grip,
    truth={"past_seat": past_seat},
    success=tight,
    failures={"loose": loose, "overtight": overtight},
    costs={"turn": Reward(turn_cost, -0.8), "hand": Reward(hand_cost, -0.1)},
    viewpoint=Viewpoint(120.0, -20.0, 0.95, (0.33, 0.0, 0.25)),
)
TASK = make_task(STATION)

"""`Go2ReorientInsert`: pick a marker up, turn it, walk to the socket, insert it, and leave."""

from dataclasses import dataclass, replace
from math import radians

from locomanip import sensors
from locomanip.core import Array, Reward, Slots, State, Viewpoint, with_slots
from locomanip.maths import length
from locomanip.robots import go2_d1
from locomanip.tasks.touch import station
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.judging import Distance, ever
from locomanip.tasks.touch.props import marker
from locomanip.tasks.touch.station import Station, deviation, drawn, vector

CRADLE = "cradle"
CRADLE_FROM_LEDGE, CRADLE_PLAY = (-0.05, -0.12, 0.05), 0.014
"""The cradle is up to this much nearer or further, in m, which hides where the marker is gripped.

Otherwise the gripper's distance from the ledge would tell the marker's angle.
"""
BACK, UPRIGHT = 0.3, 0.98
"""How far the robot has to step back, in m, and the cosine of the tilt that it may have then."""
_STAGES = "the stages that the task's own termination 'success' keeps"


@station.runs("posed")
def start_in_cradle(state: State, mask: Array) -> None:
    """The marker lies on the cradle's floor, against its end."""
    ahead = drawn(state, "ledge_x") + deviation(state, "cradle_x")
    ledge = vector(state, ahead, 0.0, drawn(state, "table_height") + 0.05)
    at, angles = ledge + state.array(CRADLE_FROM_LEDGE), vector(state, 0, drawn(state, "angle"), 0)
    middle = vector(state, 0.0175, 0.0, drawn(state, "thickness") / 2 - 0.009)
    marker.put_marker(
        state, mask, station.place(state, mask, CRADLE, at, angles), middle, 0 * angles
    )


@with_slots(Slots(("turned", "inserted", "distance_then")))
def stages(state: State) -> Array:
    """Whether each test is passed, and the trunk's distance from the socket at the second."""
    state.need(_STAGES)
    return state.memory(stages, 3)


@dataclass(frozen=True)
class Finished:
    """It was held within `degrees` of square, then inserted; the robot is upright, 0.3 m back."""

    degrees: float

    def __call__(self, state: State) -> Array:
        state.provide(_STAGES)
        turned = marker.ever_turned(state, self.degrees)
        stands, passed = marker.inserted(state) & turned, stages(state)
        distance = length(sensors.position(state, go2_d1.ROBOT.base, marker.SOCKET)[:, :2])
        state.put(passed[:, 2], passed[:, 1] == 0, distance)
        passed[:, 0], passed[:, 1] = turned, ever(state, self, stands)
        upright = sensors.up(state, go2_d1.ROBOT.base)[:, 2] > UPRIGHT
        return stands & upright & (distance >= passed[:, 2] + BACK)


@dataclass(frozen=True)
class Unturned:
    """The marker is inserted, but was never within `degrees` of square in the hand."""

    degrees: float

    def __call__(self, state: State) -> Array:
        return marker.inserted(state) & ~marker.ever_turned(state, self.degrees)


def turning_cost(state: State) -> Array:
    """Until the marker is turned: 1, plus the gripper's distance from it and its angle, as tanh."""
    reaching = Distance(go2_d1.GRIPPER, marker.MARKER)(state)
    return (1 + reaching + marker.angle_cost(state)) * (1 - stages(state)[:, 0])


def inserting_cost(state: State) -> Array:
    """Until it is inserted: 1, plus the tip's distance as tanh, plus the depth yet to go."""
    carrying = Distance(marker.TIP, marker.SOCKET, 0.7)(state)
    return (1 + carrying + marker.depth_cost(state)) * (1 - stages(state)[:, 1])


def leaving_cost(state: State) -> Array:
    """The share of the 0.3 m that the robot has yet to step back after that."""
    distance = length(sensors.position(state, go2_d1.ROBOT.base, marker.SOCKET)[:, :2])
    return (1 - (distance - stages(state)[:, 2]) / BACK).clip(0.0, 1.0)


STATION = Station(
    props=("marker", "cradle", "ledge", "socket"),
    seconds=60.0,
    variables={
        **marker.VARIABLES,
        **marker.LEDGE_VARIABLES,
        "socket_x": (0.375, 0.775),
        "socket_y": (1.0, 1.5),
        "socket_z": (0.17, 0.21),
        "angle": (radians(40), radians(70)),
        "cradle_x": (-CRADLE_PLAY, CRADLE_PLAY),
    },
    arm=marker.LEVEL_ARM,
    events={"ledge": marker.place_ledge, "socket": marker.place_socket, "marker": start_in_cradle},
    fixtures=(marker.LEDGE, marker.SOCKET),
    truth={**marker.TRUTH, "stages": stages},
    success=Finished(10.0),
    failures={
        "dropped": marker.left_on_table,
        "forced": marker.forced,
        "unturned": Unturned(10.0),
    },
    costs={
        "turning": Reward(turning_cost, -0.14),
        "inserting": Reward(inserting_cost, -0.14),
        "leaving": Reward(leaving_cost, -0.14),
        "force": Reward(marker.socket_force, -0.01),
    },
    viewpoint=Viewpoint(65.0, -25.0, 1.3, (0.35, 0.0, 0.33)),
)
TASK = make_task(STATION)

TASK_V1 = make_task(
    replace(
        STATION,
        events={**STATION.events, **marker.WET},
        # One fixed stroke against the ledge mostly comes within v0's 10°.
        success=Finished(5.0),
        failures={**STATION.failures, "unturned": Unturned(5.0), "askew": marker.Askew(5.0)},
    )
)

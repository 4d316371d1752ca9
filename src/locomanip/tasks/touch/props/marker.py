"""The marker, the ledge and the socket, which three tasks share."""

import math
from dataclasses import dataclass

from locomanip import sensors
from locomanip.core import SCALAR, VECTOR, Array, State, Term, with_slots
from locomanip.maths import compose, from_euler, length, pointing, rotate
from locomanip.robots.go2_d1 import GRIPPER
from locomanip.sensors import Contacts
from locomanip.sensors.joints import free_qpos
from locomanip.tasks.touch import station
from locomanip.tasks.touch.judging import ever, falling, handled, lasted, touches
from locomanip.tasks.touch.station import drawn, geom_values, vector

MARKER, TIP, LEDGE, SOCKET = "marker", "marker_tip", "ledge", "socket"
LENGTH = 0.12
BORE, LEAST_DEPTH, MOST_FORCE = 0.021, 0.03, 15.0
"""In m, m and N."""
ON_FILM, FILM_SPEED = 0.05, 0.005
"""A wet marker's share of its friction in a fast slide, and what is fast, in m/s for each N."""
DENTING = 1.0
"""That share comes from denting the pads, and fades under this force, in N."""
PATCH = 0.015
"""How far from the marker's pivot the pads rub, in m."""
TRIED = math.radians(10)
"""A turn in the hand that counts as a try. At less than this in a second, the marker rests."""
LEVEL_ARM = (0.0, 0.66, 0.52, 0.0, -1.18, 0.0)

VARIABLES = {"thickness": (0.016, 0.018), "extra_length": (-0.015, 0.015)}
"""The extra length is only drawn, on the upper end."""
LEDGE_VARIABLES = {"ledge_x": (0.58, 0.62), "table_height": (0.32, 0.36)}


def shape_marker(state: State, mask: Array) -> None:
    """Give the marker its size, which is never more than its model's."""
    radius, extra = drawn(state, "thickness") / 2, drawn(state, "extra_length") / 2
    for geom, half in (MARKER, LENGTH / 2), ("marker_look", LENGTH / 2 + extra):
        size = vector(state, radius, half - radius, 0.0)
        state.put(geom_values(state, "geom_size", geom), mask, size)
    state.put(geom_values(state, "geom_pos", "marker_look")[:, 0], mask, -extra)


def put_marker(state: State, mask: Array, pose: Array, point: Array, angles: Array) -> None:
    """Start the marker at a point and Euler angles of the frame with this pose."""
    xp, turned = state.xp, pose[:, 3:]
    own = pose[:, :3] + rotate(xp, turned, point), compose(xp, turned, from_euler(xp, angles))
    state.put(free_qpos(state, MARKER), mask, xp.hstack(own))
    shape_marker(state, mask)


@dataclass(frozen=True)
class StartHeld:
    """Start the marker in the grip, by the variables `angle`, `offset` and `below`."""

    squeeze: float
    """In m. The pads bear about 5/6 N for each mm."""
    when = "posed"

    def __call__(self, state: State, mask: Array) -> None:
        angles = vector(state, 0.0, drawn(state, "angle"), 0.0)
        middle = pointing(state.xp, angles) * drawn(state, "below")[:, None]
        middle = middle + vector(state, drawn(state, "offset"), 0.0, 0.0)
        put_marker(state, mask, station.pose_of(state, GRIPPER), middle, angles)
        station.start_fingers(state, mask, drawn(state, "thickness"), self.squeeze)


@station.runs("posed")
def place_ledge(state: State, mask: Array) -> None:
    """Its top is 50 mm over the table's."""
    at = vector(state, drawn(state, "ledge_x"), 0.0, drawn(state, "table_height") + 0.05)
    station.place(state, mask, LEDGE, at)


@station.runs("posed")
def place_socket(state: State, mask: Array) -> None:
    """By the middle of its mouth."""
    at = vector(state, *(drawn(state, f"socket_{axis}") for axis in "xyz"))
    station.place(state, mask, SOCKET, at)


@station.runs("step")
def wet_friction(state: State, mask: Array) -> None:
    """Stribeck's curve: a wet marker rides on a film, the more the faster and lighter it slides.

    A dry one can be eased until it swings plumb, and is then still held. A wet one that starts to
    slip under its own weight loses its friction, and falls. A firm grip keeps the film out.
    """
    sliding = length(sensors.linear_velocity(state, MARKER, GRIPPER))
    speed = sliding + PATCH * length(sensors.angular_velocity(state, MARKER, GRIPPER))
    load = length(Contacts(station.PADS, MARKER).force(state)).mean(-1).clip(0.01, None)
    least = ON_FILM * (load / DENTING).clip(None, 1.0) ** 2
    _scale_friction(state, mask, least + (1 - least) * state.xp.exp(-speed / (FILM_SPEED * load)))


@station.runs("posed")
def start_without_film(state: State, mask: Array) -> None:
    """The last episode may have ended in a slide."""
    _scale_friction(state, mask, 1.0)


WET = {"start_without_film": start_without_film, "wet": wet_friction}
"""The events that make the marker wet."""


def _scale_friction(state: State, mask: Array, share: Array) -> None:
    station.rub(state, mask, share * station.pad_friction(state))
    # A single world's model is the live one, so the dry values are read once.
    dry = state.constant(
        wet_friction, lambda: [float(state.model.geom(pad).friction[1]) for pad in station.PADS]
    )
    for pad, torsion in zip(station.PADS, dry, strict=True):
        state.put(geom_values(state, "geom_friction", pad)[:, 1], mask, share * torsion)


@with_slots(SCALAR)
def angle_in_hand(state: State) -> Array:
    """How far the marker points below the fingers' axis, in rad."""
    along = sensors.axis(state, "x", MARKER, GRIPPER)
    return state.xp.arctan2(-along[:, 2], along[:, 0])


@with_slots(VECTOR)
def middle_in_hand(state: State) -> Array:
    """The marker's middle in the gripper's frame, in m."""
    return sensors.position(state, MARKER, GRIPPER)


TRUTH: dict[str, Term] = {"angle_in_hand": angle_in_hand, "middle_in_hand": middle_in_hand}


def held(state: State) -> Array:
    """Whether both pads touch it."""
    return Contacts(station.PADS, MARKER).touched(state).all(-1)


def turned(state: State, degrees: float) -> Array:
    """Whether it has been held within this of square, clear of the ledge and table, for 1 s."""
    square = abs(angle_in_hand(state) - math.pi / 2) <= math.radians(degrees)
    clear = ~touches(state, MARKER, LEDGE, "ledge_table")
    return lasted(state, turned, square & held(state) & clear, 1.0)


def ever_turned(state: State, degrees: float) -> Array:
    """Whether that has been so at any time in the episode."""
    return ever(state, turned, turned(state, degrees))


@dataclass(frozen=True)
class Askew:
    """The marker has met the ledge or turned in the hand, then rested for 1 s, and was not square.

    Otherwise success would tell the angle: turn it a little, wait to be judged, and turn again.
    """

    degrees: float

    def __call__(self, state: State) -> Array:
        angle, touching = angle_in_hand(state), touches(state, MARKER, LEDGE, "ledge_table")
        first, last = (state.memory((self, name)) for name in ("first angle", "last angle"))
        state.put(first, ~ever(state, held, False), angle)
        gripped = ever(state, held, held(state))
        tried = ever(state, self, touching | (gripped & (abs(angle - first) > TRIED)))
        rests = ~touching & (abs(angle - last) < TRIED * state.period)
        last[:] = angle
        return lasted(state, self, tried & rests, 1.0) & ~ever_turned(state, self.degrees)


def depth(state: State) -> Array:
    """How far the tip is inside the socket, in m. It is zero outside the bore."""
    tip = sensors.position(state, TIP, SOCKET)
    return (-tip[:, 2]).clip(0.0, None) * (length(tip[:, :2]) < BORE / 2)


def inserted(state: State) -> Array:
    """Whether it has stood deep enough in the socket, untouched, for 0.5 s."""
    stands = (depth(state) >= LEAST_DEPTH) & ~handled(state, MARKER)
    return lasted(state, inserted, stands, 0.5)


def socket_force(state: State) -> Array:
    """The largest net force between the marker and the socket in a control step, in N."""
    return state.xp.amax(length(Contacts((SOCKET,), MARKER).force(state, substeps=True)), (1, 2))


def forced(state: State) -> Array:
    """That force has been over 15 N."""
    peak = state.memory(
        forced, update=lambda state, old: state.xp.maximum(old, socket_force(state))
    )
    return peak > MOST_FORCE


def dropped(state: State) -> Array:
    """The marker has fallen."""
    return falling(state, MARKER)


def left_on_table(state: State) -> Array:
    """The marker has fallen, or lies on the table."""
    return dropped(state) | (touches(state, MARKER, LEDGE, "ledge_table") & ~handled(state, MARKER))


def angle_cost(state: State) -> Array:
    """tanh(|the angle in the hand - π/2| / 0.5 rad)."""
    return state.xp.tanh(abs(angle_in_hand(state) - math.pi / 2) / 0.5)


def tilt_cost(state: State) -> Array:
    """The sine of the marker's angle to the vertical."""
    return length(sensors.axis(state, "x", MARKER)[:, :2])


def depth_cost(state: State) -> Array:
    """The share of the 30 mm that the tip has yet to go into the socket."""
    return (1 - depth(state) / LEAST_DEPTH).clip(0.0, None)

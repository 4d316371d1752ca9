"""Each task's moves, in m, rad and N.

A move ends on something that the robot can sense, so that a planner can learn when. For the same
reason, scripts assume nominal values for what neither touch nor sight can tell.
"""

from math import pi, radians

import numpy as np

from locomanip.maths import wrap
from locomanip.robots.go2_d1 import OPENING
from locomanip.tasks.touch.expert.moves import GAIN, Frame, Move, Sight
from locomanip.tasks.touch.reorient_insert import CRADLE_FROM_LEDGE

RADIUS = 0.0085
"""The marker's."""
AJAR, HOLDING = 0.04, 2 * RADIUS - 0.0054
"""Widths. The second holds the marker with 4 to 5 N."""
FREE, TIGHT = 0.012, 0.004
"""How far a move may stray in the open, and close to things."""


def _marker(see: Sight) -> tuple[np.ndarray, np.ndarray]:
    """Its angle in the hand, and where it crosses the fingers' axis."""
    angle, middle = see.values["angle_in_hand"][:, 0], see.values["middle_in_hand"]
    return angle, middle[:, 0] + middle[:, 2] / np.tan(angle.clip(0.3, 2.8))


def reorient(see: Sight, ledge: Frame | None = None) -> list[Move]:
    """Put the tip 10 mm below the ledge's top, advance until the marker is square, and leave.

    It leaves straight up. A planner would dither between going on and going back.
    """
    ledge, (angle, offset) = ledge or see.fixture(0), _marker(see)
    touches_at = -(offset + 0.069 * np.cos(angle) + RADIUS)
    height, left = 0.069 * np.sin(angle) - 0.01, radians(90) - angle
    (x, _, z), pace = ledge.locate(see.target), (0.04 * left).clip(0.005, 0.015)
    before, pushing = (
        ledge.point(own, 0, height) for own in (touches_at - 0.008, x + pace * 0.1 / GAIN)
    )
    clear = ledge.point(np.where(z < 0.085, x, -0.05), 0, 0.13)
    return [
        Move(before, 0, ledge.yaw, HOLDING, see.near(before, 0.005), 0.1, stray=TIGHT),
        Move(pushing, 0, ledge.yaw, HOLDING, left < radians(1), speed=0.04, stray=0.002),
        Move(clear, 0, ledge.yaw, HOLDING, speed=0.06, stray=TIGHT),
    ]


def insert(see: Sight, socket: Frame | None = None) -> list[Move]:
    """Cancel the marker's tilt and offset by moving the hand, descend, and let go."""
    socket, (angle, offset) = socket or see.fixture(0), _marker(see)
    pitch = (pi / 2 - angle).clip(-0.35, 0.5)

    def tip_from_gripper(pitch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        along = offset * np.cos(pitch) + 0.08 * np.cos(pitch + angle)
        return along, -offset * np.sin(pitch) - 0.08 * np.sin(pitch + angle)

    # For the pitch that the gripper has, since the arm may not reach the one that it is asked for.
    (x, y, z), (ahead, up) = socket.locate(see.gripper), tip_from_gripper(see.gripper_pitch)
    above, inside = (socket.point(-ahead, 0, tip - up) for tip in (0.015, -0.04))
    aimed = (np.hypot(x + ahead, y) < 0.004) & (z + up < 0.022) & ~see.walking
    return [
        Move(above, pitch, socket.yaw, HOLDING, aimed, stray=FREE),
        Move(inside, pitch, socket.yaw, HOLDING, z + up < -0.033, speed=0.02, stray=0.002),
        Move(see.target, see.pitch, see.yaw, AJAR),
    ]


def whole(see: Sight) -> list[Move]:
    """Pick the marker up, do both of the above with a walk between them, and leave."""
    ledge, socket = map(see.fixture, range(2))
    cradle = Frame(ledge.point(*CRADLE_FROM_LEDGE), ledge.yaw)
    behind, grip, lifted = (
        cradle.point(x, 0, z) for x, z in ((-0.095, 0.015), (-0.007, 0), (-0.02, 0.04))
    )
    over_ledge = ledge.point(-0.085, 0, 0.08)
    *turning, clear = reorient(see, ledge)
    *inserting, release = insert(see, socket)
    carried, risen, gone = (
        socket.point(x, 0, z) for x, z in ((-0.05, 0.3), (-0.08, 0.3), (-0.5, 0.32))
    )
    # It makes up the distance ahead first, to stay clear of the whiteboard.
    x, y, _ = socket.locate(see.target)
    onward = socket.point(-0.05, np.minimum(y + 0.5, 0), 0.3)
    closed, yaw = HOLDING, ledge.yaw
    return [
        Move(behind, 0, yaw, OPENING, see.near(behind, 0.015), stray=FREE),
        Move(grip, 0, yaw, OPENING, see.near(grip, 0.004), 0.08, stray=TIGHT),
        Move(grip, 0, yaw, closed, see.values["touch"][:, 0] > 0.3),
        Move(lifted, 0, yaw, closed, see.near(lifted, 0.012), speed=0.08),
        Move(over_ledge, 0, yaw, closed, see.near(over_ledge, 0.02), stray=TIGHT),
        *turning,
        clear._replace(done=ledge.locate(see.gripper)[2] > 0.11),
        Move(
            onward, 0, yaw, closed, see.near(carried, 0.03) & ~see.walking, speed=0.25, stray=FREE
        ),
        *inserting,
        release._replace(done=~see.touching),
        Move(socket.point(-0.06, 0, 0.14), 0, yaw, AJAR, x < -0.045, speed=0.05),
        Move(risen, 0, yaw, AJAR, see.near(risen, 0.05), stray=FREE),
        Move(gone, 0, yaw, AJAR, speed=0.25, stray=FREE),
    ]


def valve(see: Sight) -> list[Move]:
    """Grip, twist as far as the wrist goes, let go, rewind, and so on until 42° past the seat."""
    handle, past = see.fixture(0), see.values["past_seat"][:, 0]
    end, down, closed = radians(-105), pi / 2, 0.0088
    aligned = wrap(np, 2 * (handle.yaw - radians(15))) / 2 + radians(15)
    over, at, away = (handle.point(0, 0, z) for z in (0.055, 0.012, 0.2))
    ready = see.near(over, 0.008) & (abs(see.gripper_yaw - aligned) < 0.08)
    spent = see.yaw < end + 0.02
    tight = past > np.where(spent, radians(33), radians(42))
    return [
        Move(over, down, aligned, AJAR, ready, turn_rate=1.4, stray=FREE),
        Move(at, down, aligned, AJAR, see.near(at, 0.005), 0.08, stray=TIGHT),
        Move(at, down, see.yaw, closed, see.values["touch"][:, 0] > 0.3),
        Move(
            at,
            down,
            end - 0.15,
            closed,
            spent | tight,
            turn_rate=np.where(past < radians(10), radians(30), radians(18)),
            then=4 + 2 * tight,
        ),
        Move(at, down, see.yaw, AJAR, ~see.touching),
        Move(over, down, see.yaw, AJAR, see.near(over, 0.008), speed=0.08, then=0),
        Move(at, down, see.yaw, OPENING, ~see.touching),
        Move(away, down, see.yaw, OPENING, speed=0.1),
    ]


def _serve(
    see: Sight, height: float, inset: float, widest: float, force: float, pace: float
) -> list[Move]:
    """Close slowly on the food, keep up the force, carry it to the plate, and let go.

    The food's middle is `height` over the table, and ends up `inset` along the fingers.
    """
    table, plate, pitch = see.fixture(0), see.fixture(1), radians(60)
    back, up = -inset * np.cos(pitch), height + inset * np.sin(pitch)
    over, at, lifted = (table.point(back, 0, up + z) for z in (0.05, 0, 0.08))
    carried, lowered = plate.point(back, 0, up + 0.08), plate.point(back, 0, 0.04)
    grip = see.values["grip"].mean(-1)
    squeezed = see.width + 0.1 * pace * (grip / force - 1).clip(-1, 1)
    closing = np.where(see.width > widest, see.width - 0.001, np.minimum(squeezed, widest))
    moves = [
        Move(over, pitch, table.yaw, OPENING, see.near(over, 0.012), stray=FREE),
        Move(at, pitch, table.yaw, OPENING, see.near(at, 0.005), 0.08, stray=TIGHT),
        Move(at, pitch, table.yaw, closing, grip > 0.8 * force),
        Move(lifted, pitch, table.yaw, squeezed, see.near(lifted, 0.02), 0.1, stray=TIGHT),
        Move(carried, pitch, table.yaw, squeezed, see.near(carried, 0.03), stray=FREE),
        Move(lowered, pitch, table.yaw, squeezed, see.near(lowered, 0.004), 0.1, stray=TIGHT),
        Move(lowered, pitch, table.yaw, OPENING),
    ]
    return [move._replace(fumble=0.0003 * force) for move in moves]


def chip(see: Sight) -> list[Move]:
    """Pinch its edges with the fingertips, at 1 N."""
    return _serve(see, height=0.023, inset=0.023, widest=0.047, force=1.1, pace=0.0025)


def fruit(see: Sight) -> list[Move]:
    """Grip at 2 N."""
    return _serve(see, height=0.026, inset=0.016, widest=0.061, force=2.0, pace=0.0035)

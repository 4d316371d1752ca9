"""Families of scripts for the tasks of manipulation by touch that run by the clock alone.

A family maps its settings, one value per world, and a first sight of the scene to keyframes.
Units are m, rad and s.
"""

from collections.abc import Callable, Mapping
from math import pi, radians
from typing import Any, NamedTuple

import numpy as np

from locomanip.maths import wrap
from locomanip.robots.go2_d1 import OPENING
from locomanip.tasks.touch.expert.moves import Frame, Sight
from locomanip.tasks.touch.expert.scripts import AJAR, HOLDING
from locomanip.tasks.touch.reorient_insert import CRADLE_FROM_LEDGE

UP = np.array([0.0, 0.0, 1.0])


class Key(NamedTuple):
    """Glide to this in so many seconds. Each field is one value, or one per world."""

    seconds: Any
    point: np.ndarray
    width: Any
    roll: Any = 0.0
    pitch: Any = 0.0
    yaw: Any = 0.0
    area: Any = 0.0
    """Of the touch that the controller is asked for."""


def _tilted(see: Sight, p: Any) -> Key:
    return Key(1.5, see.target, see.width + p.first - 0.001, p.roll, p.pitch)


def ease(see: Sight, p: Any) -> list[Key]:
    """Tilt the hand, then open it slowly while it shakes."""
    tilted = _tilted(see, p)
    return [
        tilted,
        *(
            tilted._replace(
                seconds=0.2,
                point=see.target + np.outer(p.shake * (-1) ** i, UP),
                width=see.width + p.first + p.further * i / 60,
            )
            for i in range(60)
        ),
    ]


def regrip(see: Sight, p: Any) -> list[Key]:
    """Tilt the hand, then open it for a moment, a little wider each time."""
    keys = [tilted := _tilted(see, p)]
    for i in range(9):
        loose = tilted._replace(seconds=0.1, width=see.width + p.first + p.further * i / 8)
        keys += [loose, tilted._replace(seconds=0.1), tilted._replace(seconds=p.wait)]
    return keys


def palm(see: Sight, p: Any) -> list[Key]:
    """With the hand on its side, let the marker slide flat against the palm, and a little back."""
    firm = Key(1.6, see.target, see.width + 0.003, p.roll, p.pitch)
    loose, tipped = see.width + p.open, firm._replace(seconds=0.3, pitch=p.back)
    return [
        firm,
        firm._replace(seconds=0.5),
        firm._replace(seconds=0.1, width=loose),
        firm._replace(seconds=p.slide, width=loose),
        tipped._replace(width=loose),
        tipped._replace(seconds=p.again, width=loose),
        tipped._replace(seconds=0.1, width=HOLDING),
    ]


def push(see: Sight, p: Any) -> list[Key]:
    """Push the marker against the ledge, by a fixed stroke, and lift it clear."""
    ledge = see.fixture(0)
    path = (2.5, -0.1, p.low), (3.5, p.stop, p.high), (0.5, p.stop, p.high), (1.5, -0.06, 0.12)
    return [Key(time, ledge.point(x, 0, z), HOLDING, yaw=ledge.yaw) for time, x, z in path]


def ladder(see: Sight, p: Any) -> list[Key]:
    """Push, back off, wait to be judged, and push a little further."""
    ledge, path = see.fixture(0), [(1.8, -0.1, p.low), (2.0, p.stop, p.high)]
    for i in range(4):
        back = p.stop + i * p.rung - 0.015
        path += [(0.3, back, p.high), (1.3, back, p.high), (0.7, back + 0.015 + p.rung, p.high)]
    path.append((0.3, p.stop - 0.015, p.high))
    return [Key(time, ledge.point(x, 0, z), HOLDING, yaw=ledge.yaw) for time, x, z in path]


def stand(see: Sight, p: Any, socket: Frame | None = None) -> list[Key]:
    """Lower the marker with a wiggle along the fingers, which may find the mouth, and let go."""
    socket = socket or see.fixture(0)
    path = [(3.0, p.ahead, p.over), (0.5, p.ahead, p.over)]
    for i in range(1, 11):
        path.append((0.4, p.ahead + p.wiggle * (-1) ** i * (i < 9), p.over - p.down * i / 10))
    keys = [Key(time, socket.point(x, 0, z), HOLDING, yaw=socket.yaw) for time, x, z in path]
    return [*keys, keys[-1]._replace(seconds=0.6, width=AJAR)]


def plumb_and_stand(see: Sight, p: Any) -> list[Key]:
    """Ease the grip until the marker hangs plumb, tighten it, and do as above."""
    widths = (0.5, see.width + p.first), (5.0, see.width + p.first + p.further), (0.3, HOLDING)
    return [*(Key(time, see.target, width) for time, width in widths), *stand(see, p)]


def whole(see: Sight, p: Any) -> list[Key]:
    """The expert's route, with `push` and `stand` where it would feel its way."""
    ledge, socket = map(see.fixture, range(2))
    cradle = Frame(ledge.point(*CRADLE_FROM_LEDGE), ledge.yaw)

    def route(*stops: tuple[float, np.ndarray, float]) -> list[Key]:
        return [Key(*stop, yaw=ledge.yaw) for stop in stops]

    return [
        *route(
            (2.0, cradle.point(-0.095, 0, 0.015), OPENING),
            (1.5, cradle.point(p.grip, 0, 0), OPENING),
            (1.3, cradle.point(p.grip, 0, 0), HOLDING),
            (1.0, cradle.point(-0.02, 0, 0.05), HOLDING),
            (1.0, ledge.point(-0.085, 0, 0.08), HOLDING),
        ),
        *(key._replace(seconds=0.7 * key.seconds) for key in push(see, p)),
        *route(
            (1.2, ledge.point(-0.07, 0, 0.13), HOLDING),
            (2.5, socket.point(-0.05, -0.6, 0.3), HOLDING),
            (2.5, socket.point(-0.05, 0, 0.3), HOLDING),
            (1.5, socket.point(-0.05, 0, 0.3), HOLDING),
        ),
        *stand(see, p, socket),
        *route(
            (1.5, socket.point(-0.06, 0, 0.14), AJAR),
            (1.0, socket.point(-0.08, 0, 0.3), AJAR),
            (2.0, socket.point(-0.55, 0, 0.32), AJAR),
        ),
    ]


def twist(see: Sight, p: Any) -> list[Key]:
    """Turn the valve by a fixed angle in all. A loose grip gives way as it tightens."""
    handle, keys, left = see.fixture(0), [], p.turn
    over, at, away = (handle.point(0, 0, z) for z in (0.055, 0.012, 0.2))
    start = wrap(np, 2 * (handle.yaw - radians(15))) / 2 + radians(15)
    for _ in range(4):
        stroke = left.clip(0.0, start + radians(105))
        end, used = start - stroke, stroke > 0
        steps = (
            (2.4, over, AJAR, start),
            (0.8, at, AJAR, start),
            (0.8, at, p.grip, start),
            (stroke / p.rate, at, p.grip, end),
            (0.8, at, AJAR, end),
            (0.7, over, AJAR, end),
        )
        keys += [
            Key(time * used, point, width, 0, pi / 2, yaw) for time, point, width, yaw in steps
        ]
        left, start = left - stroke, np.where(left > stroke, end + pi, end)
    return [*keys, keys[-1]._replace(seconds=1.0, point=away)]


def serve(see: Sight, p: Any) -> list[Key]:
    """Close to a fixed width, ask the controller's reflex for a fixed touch, and carry the food."""
    table, plate = see.fixture(0), see.fixture(1)
    back, up = -p.inset * np.cos(p.pitch), p.height + p.inset * np.sin(p.pitch)
    steps = (
        (1.5, table.point(back, 0, up + 0.05), OPENING, 0.0),
        (1.2, table.point(back, 0, up), OPENING, 0.0),
        (0.5, table.point(back, 0, up), np.minimum(p.grip + 0.008, OPENING), p.area),
        (1.5, table.point(back, 0, up), p.grip, p.area),
        (1.2, table.point(back, 0, up + 0.08), p.grip, p.area),
        (1.5, plate.point(back, 0, up + 0.08), p.grip, p.area),
        (1.5, plate.point(back, 0, 0.04), p.grip, p.area),
        (0.8, plate.point(back, 0, 0.04), OPENING, 0.0),
    )
    return [Key(time, at, width, 0, p.pitch, table.yaw, area) for time, at, width, area in steps]


Guesses = Mapping[str, tuple[float, float]]
"""Each setting's first guess, and the standard deviation that the search starts with."""
_LEVEL = {"roll": (0.0, 0.5), "pitch": (0.0, 0.1)}
_PUSH = {"low": (0.036, 0.003), "high": (0.058, 0.004), "stop": (-0.013, 0.005)}
_STAND = {
    "ahead": (0.0, 0.003),
    "over": (0.095, 0.004),
    "down": (0.052, 0.005),
    "wiggle": (0.006, 0.004),
}
_CHIP = {"inset": (0.023, 0.003), "height": (0.023, 0.002), "grip": (0.039, 0.002)}
_FRUIT = {"inset": (0.016, 0.004), "height": (0.024, 0.004), "grip": (0.048, 0.002)}
_SERVE = {"pitch": (radians(60), 0.1), "area": (0.25, 0.15)}
_REORIENT: dict[Callable[..., list[Key]], Guesses] = {
    ease: {**_LEVEL, "first": (0.0032, 0.0003), "further": (0.001, 0.0005), "shake": (0.0, 0.004)},
    regrip: {
        "wait": (0.8, 0.4),
        "roll": (1.48, 0.08),
        "pitch": (-0.12, 0.1),
        "first": (0.004, 0.0004),
        "further": (0.001, 0.0005),
    },
    palm: {
        "roll": (1.58, 0.03),
        "pitch": (-0.15, 0.06),
        "open": (0.0052, 0.0006),
        "slide": (0.5, 0.2),
        "back": (0.2, 0.1),
        "again": (0.25, 0.15),
    },
    push: _PUSH,
    ladder: {**_PUSH, "stop": (-0.024, 0.008), "rung": (0.007, 0.002)},
}
_INSERT: dict[Callable[..., list[Key]], Guesses] = {
    stand: _STAND,
    plumb_and_stand: {**_STAND, "first": (0.0045, 0.0002), "further": (0.0006, 0.0002)},
}
FAMILIES: dict[str, dict[Callable[..., list[Key]], Guesses]] = {
    "Go2Reorient-v0": _REORIENT,
    "Go2Reorient-v1": _REORIENT,
    "Go2Insert-v0": _INSERT,
    "Go2Insert-v1": _INSERT,
    "Go2ReorientInsert-v1": {whole: {**_PUSH, **_STAND, "grip": (-0.007, 0.004)}},
    "Go2Valve-v0": {twist: {"turn": (6.2, 0.7), "grip": (0.016, 0.006), "rate": (1.0, 0.15)}},
    "Go2Chip-v0": {serve: _SERVE | _CHIP},
    "Go2Fruit-v0": {serve: _SERVE | _FRUIT},
}

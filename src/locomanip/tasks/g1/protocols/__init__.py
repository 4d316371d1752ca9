"""The protocols of "Stay Seated", with the paper's figures."""

from functools import partial

from locomanip.evaluation import generic
from locomanip.evaluation.protocol import Protocol
from locomanip.robots import g1
from locomanip.tasks.g1.protocols import gait, seat
from locomanip.tasks.g1.seated import CHAIR_GEOMETRY
from locomanip.tasks.g1.seated_shaped import CASTER_HEIGHTS

PAPER = {
    "rmse_vx": 0.1512,
    "rmse_vy": 0.1268,
    "rmse_yaw": 0.1453,
    "survival": 0.998,
    "seat_rms": 0.0156,
}
"""The paper's best condition, with symmetry and the command curriculum."""
_POOLED = {f"pooled_{axis}": PAPER[f"rmse_{axis}"] for axis in ("vx", "vy", "yaw")}

_GAIT = Protocol(
    gait.gait_by_direction,
    fits=lambda task: generic.tracks_velocity(task) and tuple(task.pose) == g1.ROBOT.joints,
)
WALK = {
    "random": generic.RANDOM,
    "grid": generic.GRID,
    "gait": _GAIT,
    "rest": generic.REST,
    "disturbed": generic.DISTURBED,
}

_ON_THE_CHAIR = WALK | {
    "random": generic.RANDOM._replace(run=seat.random_commands, paper=PAPER | _POOLED),
    "gait": _GAIT._replace(run=partial(gait.gait_by_direction, paper=gait.SEATED_PAPER)),
    "disturbed": generic.DISTURBED._replace(run=seat.disturbed_commands, paper=PAPER | _POOLED),
}
SEATED = {
    name: protocol._replace(leaves_out=(*CHAIR_GEOMETRY.values(), CASTER_HEIGHTS))
    for name, protocol in _ON_THE_CHAIR.items()
}
"""As in the authors' viewer, the chair's geometry is not drawn."""

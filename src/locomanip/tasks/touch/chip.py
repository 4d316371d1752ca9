"""`Go2Chip-v0`: move a potato chip of hidden width to a plate, neither breaking nor losing it."""

from locomanip.core import Array, State
from locomanip.tasks.touch import station
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.judging import touches
from locomanip.tasks.touch.props import food
from locomanip.tasks.touch.station import Station, drawn

CHIP, POST = "chip", "post"
HEIGHT = 0.023
"""Of its middle over the table, in m."""
LEAST_GRIP, SLIPPERY = 0.4, 0.01
"""Friction alone would hold 2 g with next to no force. So under this, in N, it drops to that."""


@station.runs("posed")
def start_on_post(state: State, mask: Array) -> None:
    """Its model has the largest width."""
    station.place(state, mask, POST, food.serve(state, mask, CHIP, HEIGHT))
    state.put(station.geom_values(state, "geom_size", CHIP)[:, 1], mask, drawn(state, "width") / 2)


@station.runs("step")
def slip(state: State, mask: Array) -> None:
    """Not while it is supported, or the first light touch would flip it."""
    weak = food.Grip(CHIP)(state).mean(-1) < LEAST_GRIP
    weak = weak & ~touches(state, CHIP, POST, food.TABLE) & (state.steps > 0)
    station.rub(state, mask, state.xp.where(weak, SLIPPERY, station.pad_friction(state)))


def strength(state: State) -> Array:
    """In N."""
    return drawn(state, "strength")


STATION = Station(
    props=("chip", "serving"),
    seconds=20.0,
    variables={**food.VARIABLES, "width": (0.035, 0.045), "strength": (2.2, 2.8)},
    arm=food.SLANTED_ARM,
    events={"chip": start_on_post, "slip": slip},
    fixtures=(food.SERVING, food.PLATE),
    truth={"grip": food.Grip(CHIP)},
    success=food.Served(CHIP),
    failures={"dropped": food.Dropped(CHIP), "broken": food.Crushed(CHIP, strength)},
    costs=food.costs(CHIP, grip=1.0),
    viewpoint=food.VIEWPOINT,
)
TASK = make_task(STATION)

"""`Go2Fruit-v0`: move a kiwi or a nectarine to a plate without bruising it."""

from typing import NamedTuple

import numpy as np

from locomanip.core import SCALAR, Array, State, with_slots
from locomanip.tasks.touch import station
from locomanip.tasks.touch.hierarchy import make_task
from locomanip.tasks.touch.props import food
from locomanip.tasks.touch.station import Station, geom_values

FRUIT, LOOK = "fruit", "fruit_look"
HIDDEN_WIDTH = 0.003
"""It is up to this much wider or narrower than it is drawn, in m."""


class Kind(NamedTuple):
    """In m, kg and N. The forces are design values, not food data."""

    width: tuple[float, float]
    mass: tuple[float, float]
    bruises_at: float
    colour: tuple[float, ...]


KIWI = Kind((0.045, 0.052), (0.07, 0.1), 4.0, (0.45, 0.36, 0.18, 1.0))
NECTARINE = Kind((0.05, 0.056), (0.09, 0.13), 6.0, (0.88, 0.3, 0.15, 1.0))


@station.runs("model")
def pick_fruit(state: State, mask: Array) -> None:
    """Either kind is as likely."""
    kiwi: np.ndarray = state.uniform(0.0, 1.0) < 0.5
    width = state.uniform(*np.where(kiwi, KIWI.width, NECTARINE.width).T[..., None])[:, 0]
    mass = state.uniform(*np.where(kiwi, KIWI.mass, NECTARINE.mass).T[..., None])[:, 0]
    radius = (width + state.uniform(-HIDDEN_WIDTH, HIDDEN_WIDTH)[:, 0]) / 2
    body, colour = state.model.body(FRUIT).id, np.where(kiwi, KIWI.colour, NECTARINE.colour)
    state.put(geom_values(state, "geom_size", FRUIT)[:, 0], mask, radius)
    state.put(geom_values(state, "geom_size", LOOK)[:, 0], mask, width / 2)
    state.put(geom_values(state, "geom_rgba", LOOK), mask, colour)
    state.put(state.field("body_mass")[:, body], mask, mass)
    state.put(state.field("body_inertia")[:, body], mask, (0.4 * mass * radius**2)[:, None])


@with_slots(SCALAR)
def radius(state: State) -> Array:
    """The fruit's true radius, in m."""
    return geom_values(state, "geom_size", FRUIT)[:, 0]


@with_slots(SCALAR)
def strength(state: State) -> Array:
    """The force that bruises it, in N. Its colour tells its kind."""
    kiwi = geom_values(state, "geom_rgba", LOOK)[:, 0] < (KIWI.colour[0] + NECTARINE.colour[0]) / 2
    return state.xp.where(kiwi, KIWI.bruises_at, NECTARINE.bruises_at)


@station.runs("posed")
def start_on_table(state: State, mask: Array) -> None:
    """At rest."""
    food.serve(state, mask, FRUIT, radius(state))


STATION = Station(
    props=("fruit", "serving"),
    seconds=20.0,
    variables=food.VARIABLES,
    arm=food.SLANTED_ARM,
    events={"kind": pick_fruit, "fruit": start_on_table},
    fixtures=(food.SERVING, food.PLATE),
    truth={"grip": food.Grip(FRUIT), "radius": radius, "strength": strength},
    success=food.Served(FRUIT),
    failures={"dropped": food.Dropped(FRUIT), "bruised": food.Crushed(FRUIT, strength)},
    costs=food.costs(FRUIT, grip=2.0),
    viewpoint=food.VIEWPOINT,
)
TASK = make_task(STATION)

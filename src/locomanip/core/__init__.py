"""Tasks, terms and the step loop. Nothing here knows a robot or a task, or draws.

Read in this order:

1. `task`: a `Task` is a scene and named terms. `overrides` changes one, and `registry` names it.
2. `terms` and `hooks`: what a term has to be, and what else it may offer.
3. `state`: what a term is given. With it go `sensor`, `slots`, `random`, `dry_run` and `model/`.
4. `loop/`: runs the terms over a batch of worlds.
5. `env` and `vector_env`: Gymnasium's interface over that loop, made of the parts in `gym/`.

The other modules are small tools that the whole package shares.
"""

from locomanip.core.hooks import runs, with_slots
from locomanip.core.sensor import Sensor
from locomanip.core.slots import AXIAL, SCALAR, VECTOR, Slots
from locomanip.core.state import State
from locomanip.core.task import (
    SUCCESS,
    Controller,
    History,
    Image,
    Marker,
    Observation,
    Panel,
    Reward,
    Task,
    Viewpoint,
)
from locomanip.core.terms import Action, Command, Event, Term
from locomanip.physics import Array

__all__ = [
    "AXIAL",
    "SCALAR",
    "SUCCESS",
    "VECTOR",
    "Action",
    "Array",
    "Command",
    "Controller",
    "Event",
    "History",
    "Image",
    "Marker",
    "Observation",
    "Panel",
    "Reward",
    "Sensor",
    "Slots",
    "State",
    "Task",
    "Term",
    "Viewpoint",
    "runs",
    "with_slots",
]

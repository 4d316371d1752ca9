"""Tasks, terms and the step loop. Nothing here knows a robot or a task."""

from locomanip.core.sensor import Sensor
from locomanip.core.slots import AXIAL, SCALAR, VECTOR, Slots, with_slots
from locomanip.core.state import State
from locomanip.core.task import (
    SUCCESS,
    Controller,
    Event,
    History,
    Image,
    Marker,
    Observation,
    Panel,
    Reward,
    Task,
    Term,
    Viewpoint,
)
from locomanip.physics import Array

__all__ = [
    "AXIAL",
    "SCALAR",
    "SUCCESS",
    "VECTOR",
    "Array",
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
    "with_slots",
]

"""Physical quantities, read through MuJoCo sensors so that both backends have them."""

from locomanip.sensors.contacts import Contacts
from locomanip.sensors.frames import (
    angular_velocity,
    axis,
    linear_velocity,
    local_angular_velocity,
    local_linear_velocity,
    orientation,
    position,
    up,
)
from locomanip.sensors.touch import TactilePad

__all__ = [
    "Contacts",
    "TactilePad",
    "angular_velocity",
    "axis",
    "linear_velocity",
    "local_angular_velocity",
    "local_linear_velocity",
    "orientation",
    "position",
    "up",
]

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

__all__ = [
    "Contacts",
    "angular_velocity",
    "axis",
    "linear_velocity",
    "local_angular_velocity",
    "local_linear_velocity",
    "orientation",
    "position",
    "up",
]

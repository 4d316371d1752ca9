"""Tactile pads: a map of normal forces, and a descriptor of its area, angle and centre."""

from locomanip.sensors.touch.descriptor import difference
from locomanip.sensors.touch.pad import TactilePad

__all__ = ["TactilePad", "difference"]

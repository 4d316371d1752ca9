"""Robots. `g1`, `h1_2` and `go2_d1` each hold a model, its `ROBOT`, and the names of its parts."""

from locomanip.robots.robot import Robot
from locomanip.robots.servos import add_servos

__all__ = ["Robot", "add_servos"]

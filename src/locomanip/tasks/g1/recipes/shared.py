"""What the recipes of several tasks start from."""

from locomanip.learning import PPO, Stage
from locomanip.learning.generic import SMALL_PPO

PAPER = Stage(PPO(), 983_040_000, {"rewards": {"foot_slip": None}})
"""The paper's best condition, SY+CC."""

SMALL = SMALL_PPO.but(std=0.6, cut_at_commands=True)

BRISK = {"commands": {"velocity": {"seconds": (2.0, 5.0)}}}

"""The G1's recipes. docs/training.md gives the reasons for them."""

from locomanip.tasks.g1.recipes.seated import SEATED
from locomanip.tasks.g1.recipes.shaped import SEATED_SHAPED, WALK_SHAPED
from locomanip.tasks.g1.recipes.walk import WALK

__all__ = ["SEATED", "SEATED_SHAPED", "WALK", "WALK_SHAPED"]

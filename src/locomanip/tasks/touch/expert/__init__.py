"""The scripted expert of each task, as a function of an env. They read the true state."""

from functools import partial

from locomanip.tasks.touch.expert import scripts
from locomanip.tasks.touch.expert.player import Player

REORIENT = partial(Player, scripts.reorient)
INSERT = partial(Player, scripts.insert)
REORIENT_INSERT = partial(Player, scripts.whole)
VALVE = partial(Player, scripts.valve)
CHIP = partial(Player, scripts.chip)
FRUIT = partial(Player, scripts.fruit)

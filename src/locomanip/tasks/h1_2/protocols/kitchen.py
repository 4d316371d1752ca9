"""FAME's kitchen test: how far the base moves while an arm does a chore."""

from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.commands import HAND
from locomanip.core.registry import task_of
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial
from locomanip.maths import length
from locomanip.robots import h1_2
from locomanip.tasks.h1_2.kitchen import DONE
from locomanip.tasks.h1_2.protocols.conditions import CONDITIONS


def chore(trial: Trial, episodes: int = 10) -> dict[str, Any]:
    """The shift and the tilt are each episode's peak, and then the median over the episodes."""
    path: Any = task_of(trial.env_id).commands[HAND]
    measures = {
        "place": lambda state: sensors.position(state, h1_2.ROBOT.base)[:, :2],
        "upright": lambda state: sensors.up(state, h1_2.ROBOT.base)[:, 2],
        "done": DONE[path.carry],
    }
    tracks = trial.record(episodes, measures, **CONDITIONS)
    shift = length(tracks["place"] - tracks["place"][:, :1]).max(1)
    tilt = np.degrees(np.arccos(tracks["upright"].min((1, 2)).clip(-1, 1)))
    return {
        "episodes": episodes,
        "estimates": {
            "fall_rate": Estimate.of_share(~tracks["survived"]),
            "pelvis_shift": Estimate.of_median(shift),
            "tilt_deg": Estimate.of_median(tilt),
            "done": Estimate.of_share(tracks["survived"] & (tracks["done"][:, -1, 0] > 0)),
        },
    }

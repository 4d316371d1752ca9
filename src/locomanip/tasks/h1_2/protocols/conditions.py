"""What the H1-2's protocols share: FAME's test conditions and its idea of a fall."""

from typing import Any

from locomanip.robots import h1_2
from locomanip.terminations import Sunk, Tilted

FALLEN_HEIGHT, FALLEN_DEGREES = 0.55, 45.0

CONDITIONS: dict[str, Any] = {
    "force_source": "estimated",
    "randomize": False,
    "noise": 0.0,
    "max_episode_steps": 500,
    "terminations": {
        "the protocol's tilt": Tilted(h1_2.ROBOT.base, FALLEN_DEGREES),
        "the protocol's height": Sunk(FALLEN_HEIGHT),
    },
}
"""Trials last 10 s, and the policy gets the estimator's forces."""

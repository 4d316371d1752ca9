"""Small tools that many tests share."""

import subprocess
import sys
from pathlib import Path

import numpy as np

import locomanip
from locomanip.testing.rollouts import (
    FailAt,  # noqa: F401
    actions,  # noqa: F401
    play,  # noqa: F401
)
from locomanip.testing.subject import (
    at_joints,  # noqa: F401
    started,  # noqa: F401
    without_events,
)

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests/data"
IDS = locomanip.env_ids()
SEATED, WALK = "G1Seated-v0", "G1Walk-v0"
STAND, PICK, DOOR = "H12ForceStand-v0", "H12Pick-v0", "H12Door-v0"
GO2, STAGE_2 = "Go2ArmTrack-v0", "Go2TactileTrack-v0"
BY_TOUCH = [env_id for env_id in IDS if locomanip.task_of(env_id).controller]
REORIENT, INSERT, WHOLE, VALVE, CHIP, FRUIT, REORIENT_V1, INSERT_V1, WHOLE_V1 = BY_TOUCH


def without_step_events(env_id):
    """For `events=`: only the action then changes the controls and applied forces."""
    return without_events(env_id, "step")


def assert_same(actual, expected):
    np.testing.assert_equal(actual, expected)


def run_python(program, **kwargs):
    """Run a program in a new interpreter, and insist that it succeeds."""
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **kwargs)
    assert result.returncode == 0, result.stderr
    return result


def tired(state):
    return state.uniform(0, 1)[:, 0] < 0.1

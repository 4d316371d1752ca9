"""A misspelt variable is an error, and never a silent zero."""

import gymnasium as gym
import pytest
from helpers import VALVE, started

from locomanip.tasks.touch.station import Drawn, deviation, drawn


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (lambda state: drawn(state, "valve_yw"), "needs the variable 'valve_yw'"),
        (Drawn(("valve_x", "valve_yw")), "needs the variable 'valve_yw'"),
        (lambda state: deviation(state, "stance_yw"), "'stance_yw' is not one of.*stance_yaw"),
    ],
)
def test_a_misspelt_variable_is_refused(term, cause):
    with pytest.raises(ValueError, match=f"'mine'.*{cause}"):
        gym.make(VALVE, observations={"mine": term})


@pytest.mark.parametrize("randomize", [False, True])
def test_a_deviation_is_zero_unless_it_is_drawn(randomize):
    state = started(VALVE, randomize=randomize).loop.state
    assert deviation(state, "stance_yaw").all() == randomize

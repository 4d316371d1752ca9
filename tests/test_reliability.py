"""A short run of what `benchmarks/reliability.py` runs at length."""

import numpy as np
from helpers import SEATED, STAND

from benchmarks.reliability import abuses, make_and_close, soak


def test_the_abuses_are_random_saturated_and_alternating():
    random, saturated, alternating = abuses((3, 5), 20, np.random.default_rng(0)).swapaxes(0, 1)
    assert 0.4 < abs(random).mean() < 0.6
    assert (abs(saturated) == 1).all()
    assert (saturated == saturated[0]).all()
    assert (alternating[1:] * alternating[:-1] == -1).all()


def test_abuse_ends_episodes_and_nothing_else(env_id):
    row = soak(env_id, steps=1200, worlds=6)
    assert row["episodes"] > 0 == row["diverged"]


def test_closing_an_env_frees_its_threads_and_its_memory():
    row = make_and_close(40, (SEATED, STAND))
    assert row["new_threads"] <= 0
    assert row["growth_mb"] < 20

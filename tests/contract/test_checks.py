"""The checks of `locomanip.testing`, on every id."""

from unittest import SkipTest

import pytest
from helpers import BY_TOUCH, STAGE_2

from locomanip.testing import CHECKS


@pytest.mark.parametrize("name", CHECKS)
def test_the_contract(subject, name):
    stricter = {}
    if name == "no observation is constant":  # At a station, a table has one height, for example.
        stricter["every_value"] = subject.id not in (*BY_TOUCH, STAGE_2)
    try:
        CHECKS[name](subject, **stricter)
    except SkipTest as reason:
        pytest.fail(f"No check may pass over one of our ids. {reason}")

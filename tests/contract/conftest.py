from contextlib import closing

import pytest
from helpers import IDS

from locomanip.testing import Subject


@pytest.fixture(scope="session", params=IDS)
def subject(request):
    """Every id, so that a new one meets the whole contract without further work.

    pytest runs all tests of one id together, so that they share its envs and its compiled kernels.
    """
    with closing(Subject(request.param)) as subject:
        yield subject


@pytest.fixture(autouse=True)
def _look_for_obstacles_once(request, monkeypatch):
    """The search for terms that no graph can hold takes two thirds of a build on MuJoCo Warp.

    Without a GPU it can only warn, so it is left to the tests that are about graphs.
    """
    if "graph" not in request.node.name:
        monkeypatch.setattr("locomanip.physics.graphs.find_obstacle", lambda op, device: None)

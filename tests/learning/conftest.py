import pytest
from helpers import INSERT

from locomanip.demonstrations import record
from locomanip.learning.diffusion.learner import DiffusionLearner
from locomanip.learning.model_based.learner import ModelBasedLearner
from locomanip.learning.ppo.learner import PpoLearner
from locomanip.learning.sac.learner import SacLearner


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    return record(INSERT, episodes=2, folder=tmp_path_factory.mktemp("datasets") / "insert")


@pytest.fixture
def no_exports(monkeypatch):
    """An export takes longer than a tiny run."""
    for learner in (PpoLearner, SacLearner, ModelBasedLearner, DiffusionLearner):
        monkeypatch.setattr(learner, "export", lambda *_: None)

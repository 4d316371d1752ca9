import pytest
from helpers import IDS


@pytest.fixture(params=IDS)
def env_id(request):
    """Every registered id, so that a new task meets the whole contract without further work."""
    return request.param


@pytest.fixture(params=["cpu", "warp-cpu"])
def device(request):
    return request.param


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    """MuJoCo writes its log into the current folder."""
    monkeypatch.chdir(tmp_path)

from contextlib import suppress
from importlib import import_module

import pytest
from helpers import BY_TOUCH, DOOR, IDS, REORIENT_V1, STAGE_2

SAMPLED = [env_id for env_id in IDS if env_id not in {*BY_TOUCH, STAGE_2, DOOR} - {REORIENT_V1}]


def pytest_configure():
    """At this level, Warp's kernels compile a fifth sooner and run as fast."""
    with suppress(ImportError):  # `make test-clip` has no Warp.
        import_module("warp").config.optimization_level = 1


def pytest_addoption(parser):
    parser.addoption("--every-id", action="store_true", help="Run the contract over every id.")


def pytest_generate_tests(metafunc):
    """A new task meets the whole contract without further work.

    One chore and one task of manipulation by touch stand for their families, whose scenes would
    each take MuJoCo Warp a minute to compile and run. `any_id` always covers them all.
    """
    if "env_id" in metafunc.fixturenames and not _sets_own_ids(metafunc):
        metafunc.parametrize("env_id", IDS if metafunc.config.option.every_id else SAMPLED)


def _sets_own_ids(metafunc):
    return any("env_id" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))


@pytest.fixture(params=IDS)
def any_id(request):
    return request.param


@pytest.fixture(params=["cpu", "warp-cpu"])
def device(request):
    return request.param


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    """MuJoCo writes its log into the current folder."""
    monkeypatch.chdir(tmp_path)

from contextlib import suppress
from importlib import import_module

import gymnasium as gym
import pytest
from helpers import BY_TOUCH, DOOR, IDS, REORIENT_V1, STAGE_2

SAMPLED = [env_id for env_id in IDS if env_id not in {*BY_TOUCH, STAGE_2, DOOR} - {REORIENT_V1}]
NEWEST = list({env_id.partition("-")[0]: env_id for env_id in IDS}.values())


def pytest_configure():
    """At this level, Warp's kernels compile a fifth sooner and run as fast."""
    with suppress(ImportError):  # `make test-clip` has no Warp.
        import_module("warp").config.optimization_level = 1


def pytest_addoption(parser):
    parser.addoption("--every-id", action="store_true", help="Leave out no id and no slow case.")


def pytest_generate_tests(metafunc):
    """A new task meets the whole contract without further work.

    One chore and one task of manipulation by touch stand for their families, whose scenes would
    each take MuJoCo Warp a minute to compile and run. `any_id` covers every task's newest version.
    """
    own = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    for name, ids in {"env_id": SAMPLED, "any_id": NEWEST}.items():
        if name in metafunc.fixturenames and not any(name in names for names in own):
            metafunc.parametrize(name, IDS if metafunc.config.option.every_id else ids)


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.option.every_id:
        pytest.skip("`make test-every-id` runs it.")


@pytest.fixture(params=["cpu", "warp-cpu"])
def device(request):
    return request.param


@pytest.fixture(autouse=True)
def _own_ids_end_with_the_test():
    before = set(gym.registry)
    yield
    for env_id in set(gym.registry) - before:
        del gym.registry[env_id]


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    """MuJoCo writes its log into the current folder."""
    monkeypatch.chdir(tmp_path)

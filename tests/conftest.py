from contextlib import suppress
from importlib import import_module

import gymnasium as gym
import pytest
from helpers import IDS

from locomanip.core.loop import randomization


def pytest_configure():
    """Spare MuJoCo Warp work that no test gains from."""
    randomization.POOL_SIZE = 256  # To derive the usual number of models takes most of a build.
    with suppress(ImportError):  # `make test-clip` has no Warp.
        compile_sooner(import_module("warp"))


def compile_sooner(warp):
    """Kernels run as fast at level 1, and those of collisions even at level 0.

    Each kind of scene has collision kernels of its own, which are the slowest to optimise.
    """
    warp.config.optimization_level = 1
    kernel = warp.kernel

    def kernel_with_level(function=None, **options):
        if function is None:
            return lambda function: kernel_with_level(function, **options)
        if options.get("module") == "unique" and ".collision_" in function.__module__:
            options["module_options"] = {
                **options.get("module_options", {}),
                "optimization_level": 0,
            }
        return kernel(function, **options)

    warp.kernel = kernel_with_level


@pytest.fixture(params=IDS)
def env_id(request):
    return request.param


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

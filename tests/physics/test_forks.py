"""What cannot work after a fork says so, and nothing hangs."""

import os

import pytest
from helpers import run_python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")

PROGRAM = """
import copy, os, sys, gymnasium as gym, locomanip

def make(threads):
    looks = {"render_mode": "rgb_array", "render_size": (8, 8)}
    envs = gym.make_vec("G1Walk-v0", 2, num_threads=threads, **looks)
    envs.reset(seed=0)
    return envs

def step(envs):
    envs.step(envs.action_space.sample())

pool, serial = make(2), make(1)
step(pool), pool.render()
if os.fork() == 0:
    for use in (lambda: step(pool), pool.reset, pool.render, lambda: make(1).render()):
        try:
            use()
        except RuntimeError as error:
            print("forked" in str(error) and "spawn" in str(error))
    step(serial), step(make(2)), step(copy.deepcopy(pool))
    pool.close()
    sys.exit()
print(os.wait()[1])
step(pool), pool.render()
"""


def test_a_child_is_refused_its_parents_threads_and_opengl_and_can_make_its_own_batch():
    assert run_python(PROGRAM, timeout=120).stdout.split() == ["True"] * 4 + ["0"]


POLICY = """
import os, signal, sys, numpy, locomanip
policy = locomanip.load_policy("G1Walk-v0")
if os.fork() == 0:
    signal.alarm(20)
    policy(numpy.zeros(96))
    sys.exit()
print(os.wait()[1])
"""


def test_a_policy_runs_in_a_child_and_sends_no_telemetry(monkeypatch, tmp_path):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert run_python(POLICY, timeout=120).stdout.split() == ["0"]
    assert not list(tmp_path.rglob("*onnxruntime*"))  # Where it keeps the device's id.

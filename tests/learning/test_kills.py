"""Killing a trainer or the recorder at random moments. Each is forked, to spare its imports."""

import os
import subprocess
import sys
from pathlib import Path

import minari
import pytest
from helpers import INSERT, assert_same
from learning.tiny import PATHS

from locomanip.demonstrations import record

KILLER = """
import os, random, signal, time
from pathlib import Path

def kill_at_random(work, started, check, kills, seconds):
    random.seed(0)
    for _ in range(kills):
        before = started()
        if not (child := os.fork()):
            work()
            os._exit(0)
        while started() == before:
            assert os.waitpid(child, os.WNOHANG) == (0, 0), "It ended by itself."
            time.sleep(0.002)
        time.sleep(random.uniform(0, seconds))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        check()
"""


def killing(program):
    environment = os.environ | {"PYTHONPATH": PATHS, "OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", KILLER + program], env=environment, check=True)


def test_training_never_damages_its_checkpoint_or_its_policy():
    killing("""
import locomanip, torch
from locomanip.learning import PPO, Stage, loop

loop.SAVE_SECONDS, loop.SAVING_SHARE = 0.0, float("inf")
recipe = (Stage(PPO().but(actor=(16,), critic=(512, 512), worlds=4, horizon=8, epochs=1), 10**9),)
own = dict(out="run", threads=1, episodes=0)
train = lambda steps=None: locomanip.train("G1Walk-v0", recipe, steps=steps, **own)
reached = [train(32).steps]

def check():
    steps = torch.load("run/checkpoint.pt", weights_only=True)["steps"]
    exported = locomanip.load_policy("run/policy.onnx").metadata["training"]["steps"]
    assert reached[-1] <= steps >= exported
    reached.append(steps)

def writing():
    try:
        return max(path.stat().st_mtime_ns for path in Path("run").rglob("*.pt"))
    except FileNotFoundError:
        return None

kill_at_random(train, writing, check, kills=3, seconds=0.004)
kill_at_random(train, writing, check, kills=2, seconds=1.0)
assert train(reached[-1] + 32).steps == reached[-1] + 32
""")


def test_recording_keeps_its_finished_episodes_and_goes_on_to_the_same_dataset(monkeypatch):
    root = Path("datasets").absolute()
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(root))
    killing(f"""
from locomanip import demonstrations

demonstrations.CPU_WORLDS, kept = 2, {{}}
finished = lambda: sorted(Path("datasets").glob(".cut-v0.partial/*.npz"))

def check():
    now = {{path: path.read_bytes() for path in finished()}}
    assert kept.items() < now.items()
    kept.update(now)

work = lambda: demonstrations.record("{INSERT}", "cut-v0", episodes=10, num_threads=1)
kill_at_random(work, finished, check, kills=3, seconds=0.1)
""")
    assert not minari.list_local_datasets()
    with pytest.raises(ValueError, match="unfinished recording"):
        record(INSERT, "cut-v0", episodes=10, seed=1)
    resumed, whole = (record(INSERT, name, episodes=10) for name in ("cut-v0", "whole-v0"))
    assert resumed.total_episodes == 10
    assert_same(*([(e.observations, e.actions) for e in own] for own in (resumed, whole)))
    assert sorted(path.name for path in root.iterdir()) == ["cut-v0", "whole-v0"]
    with pytest.raises(FileExistsError, match="whole-v0"):
        record(INSERT, "whole-v0")

"""The trainers and the recorder beside a second writer, on a full disk, and with damaged files."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from helpers import INSERT, WALK, assert_same
from learning.tiny import PLANNER, TINY, scalars, stored, train

import locomanip
from benchmarks import conditions
from benchmarks.scores import kept_report
from locomanip import demonstrations
from locomanip.core.files import sole_writer
from locomanip.demonstrations import record
from locomanip.learning.checkpoint import Checkpoint

PARTIAL = Path("datasets/.own-v0.partial")


@pytest.fixture(autouse=True)
def root(monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(Path("datasets").absolute()))


@contextmanager
def full_beyond(size):
    """Writing more than this to one file fails, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)  # Python would keep a cut-off one.
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def cuts(path, count=12):
    whole = path.read_bytes()
    for size in (*range(0, len(whole), len(whole) // count + 1), len(whole) - 1):
        path.write_bytes(whole[:size])
        yield
    path.write_bytes(whole)


def contents(made):
    return [(episode.observations, episode.actions) for episode in made]


def record_without_assembling():
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(demonstrations, "_assemble", lambda *_: 1 / 0)
        record(INSERT, "own-v0", episodes=2)


def test_a_second_writer_is_refused_until_the_first_is_killed():
    holding = f"""
from pathlib import Path
from locomanip.core.files import sole_writer
with sole_writer(Path("run")), sole_writer(Path("{PARTIAL.as_posix()}")):
    print(flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holding], **pipes) as first:
        first.stdout.readline()
        for second in (
            lambda: train(TINY),
            lambda: conditions.main(recipe="quick", steps=1, out=Path("run")),
            lambda: record(INSERT, "own-v0"),
        ):
            with pytest.raises(OSError, match=r"Another process is writing to .*(run|own-v0)"):
                second()
        first.kill()
    with sole_writer(Path("run")), sole_writer(PARTIAL):
        assert [path.name for path in (*Path("run").iterdir(), *PARTIAL.iterdir())] == [".lock"] * 2


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_training_names_the_file_that_a_full_disk_stops_and_then_resumes():
    run = train(TINY, steps=32)
    kept = {path: path.read_bytes() for path in (Path("run/checkpoint.pt"), run.policy)}
    for size, name in ((0, "events"), (500, "events"), (20_000, "checkpoint.pt")):
        with pytest.raises(OSError, match=f"too large: 'run.{name}"), full_beyond(size):
            train(steps=64)
        assert kept == {path: path.read_bytes() for path in kept}
        assert not list(Path("run").glob(".partial*"))
    train(steps=64)
    assert stored().iteration == 2
    assert len(scalars("run/reward")) == 2


def test_recording_names_the_file_that_a_full_disk_stops_and_then_resumes(dataset):
    with pytest.raises(OSError, match=r"too large: .*\d\.npz"), full_beyond(2000):
        record(INSERT, "own-v0", episodes=2)
    record_without_assembling()
    whole = (dataset.storage.data_path / "main_data.hdf5").stat().st_size
    for size in (100, *range(30_000, whole, whole // 6)):
        with pytest.raises(OSError, match=r"too large: .*own-v0"), full_beyond(size):
            record(INSERT, "own-v0", episodes=2)
    assert_same(contents(record(INSERT, "own-v0", episodes=2)), contents(dataset))


def test_a_damaged_checkpoint_is_named():
    values, path = torch.full((999,), 7.0), Path("checkpoint.pt")
    Checkpoint(env_id=WALK, seed=0, recipe=(TINY,), budget=1, state={"own": values}).write(path)
    for _ in cuts(path, 500):
        with pytest.raises(ValueError, match=r"checkpoint\.pt is damaged"):
            stored(".")
    assert torch.equal(stored(".").state["own"], values)
    path.write_bytes(path.read_bytes().replace(values[:2].numpy().tobytes(), bytes(8), 1))
    with pytest.raises(ValueError, match="is damaged"):
        stored(".")


def test_a_checkpoint_cannot_run_code():
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    torch.save({"version": 2, "recipe": Payload()}, "checkpoint.pt")
    with pytest.raises(ValueError, match="is damaged, or is not a checkpoint"):
        train(out=".")
    assert not Path("ran").exists()


def test_a_checkpoint_of_a_later_release_asks_for_it():
    torch.save({"version": 3}, "checkpoint.pt")
    with pytest.raises(ValueError, match=r"format version 3\. Upgrade"):
        train(out=".")


def test_a_damaged_score_is_made_again(monkeypatch):
    class Report:
        def as_dict(self):
            return {"metrics": {"survival": 1.0}}

    monkeypatch.setattr(locomanip, "evaluate", lambda *_, **__: Report())
    policy = Path(shutil.copy(locomanip.load_policy(WALK).path, "policy.onnx"))
    report = kept_report(WALK, policy, "own", 1, 0)
    (kept,) = Path().glob("own*.json")
    for _ in cuts(kept, 3):
        assert kept_report(WALK, policy, "own", 1, 0) == json.loads(kept.read_text()) == report


def test_a_damaged_episode_is_made_again_and_damaged_settings_are_named(dataset):
    record_without_assembling()
    for _ in cuts(PARTIAL / "settings.json"):
        with pytest.raises(ValueError, match=r"settings\.json is damaged"):
            record(INSERT, "own-v0", episodes=2)
    for path, size in zip(PARTIAL.glob("*.npz"), (0, -1), strict=True):
        path.write_bytes(path.read_bytes()[:size])
    assert_same(contents(record(INSERT, "own-v0", episodes=2)), contents(dataset))


@pytest.mark.parametrize("name", ["main_data.hdf5", "metadata.json"])
def test_a_damaged_dataset_is_named(dataset, name):
    shutil.copytree(dataset.storage.data_path, "data")
    for _ in cuts(Path("data", name), 3):
        with pytest.raises(ValueError, match="data, which may be damaged"):
            train(PLANNER.but(dataset="data"), env_id=INSERT)

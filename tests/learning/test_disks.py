"""The trainers and the recorder beside a second writer, on a full disk, and with damaged files."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from helpers import INSERT, WALK, assert_same
from learning import test_diffusion, test_model_based
from learning.test_diffusion import dataset  # noqa: F401
from learning.test_ppo import TINY, scalars

import locomanip
from benchmarks import conditions as table
from benchmarks.scores import kept_report
from locomanip import demonstrations
from locomanip.core.files import sole_writer
from locomanip.demonstrations import record
from locomanip.learning.checkpoint import read_checkpoint, write_checkpoint
from locomanip.learning.diffusion import learner as diffusion
from locomanip.learning.model_based import learner as model_based
from locomanip.learning.ppo import learner as ppo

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


def test_a_second_writer_is_refused_until_the_first_is_killed(dataset):  # noqa: F811
    holding = f"""
from pathlib import Path
from locomanip.files import sole_writer
with sole_writer(Path("run")), sole_writer(Path("{PARTIAL.as_posix()}")):
    print(flush=True)
    input()
"""
    planner = replace(test_diffusion.TINY, dataset=str(dataset.storage.data_path), out=Path("run"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holding], **pipes) as first:
        first.stdout.readline()
        for second in (
            lambda: ppo.train(TINY),
            lambda: model_based.train(test_model_based.TINY),
            lambda: diffusion.train(planner),
            lambda: table.main(recipe="cpu", steps=1, out=Path("run")),
            lambda: record(INSERT, "own-v0"),
        ):
            with pytest.raises(OSError, match=r"Another process is writing to .*(run|own-v0)"):
                second()
        first.kill()
    with sole_writer(Path("run")), sole_writer(PARTIAL):
        assert [path.name for path in (*Path("run").iterdir(), *PARTIAL.iterdir())] == [".lock"] * 2


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_training_names_the_file_that_a_full_disk_stops_and_then_resumes():
    ppo.train(replace(TINY, steps=32))
    kept = {path: path.read_bytes() for path in (Path("run/checkpoint.pt"), TINY.policy_path)}
    for size, name in ((0, "events"), (500, "events"), (20_000, "checkpoint.pt")):
        with pytest.raises(OSError, match=f"too large: 'run.{name}"), full_beyond(size):
            ppo.train(replace(TINY, steps=64))
        assert kept == {path: path.read_bytes() for path in kept}
        assert not list(Path("run").glob(".partial*"))
    assert ppo.train(replace(TINY, steps=64)).iteration == 2
    assert len(scalars("run/reward")) == 2


def test_recording_names_the_file_that_a_full_disk_stops_and_then_resumes(dataset):  # noqa: F811
    with pytest.raises(OSError, match=r"too large: .*\d\.npz"), full_beyond(2000):
        record(INSERT, "own-v0", episodes=2)
    record_without_assembling()
    whole = (dataset.storage.data_path / "main_data.hdf5").stat().st_size
    for size in (100, *range(30_000, whole, whole // 6)):
        with pytest.raises(OSError, match=r"too large: .*own-v0"), full_beyond(size):
            record(INSERT, "own-v0", episodes=2)
    assert_same(contents(record(INSERT, "own-v0", episodes=2)), contents(dataset))


def test_a_damaged_checkpoint_is_named():
    values = torch.full((999,), 7.0)
    write_checkpoint(path := Path("checkpoint.pt"), {"version": 1, "own": values})
    for _ in cuts(path, 500):
        with pytest.raises(ValueError, match=r"checkpoint\.pt is damaged"):
            read_checkpoint(path, 1, "own")
    assert torch.equal(read_checkpoint(path, 1, "own")["own"], values)
    path.write_bytes(path.read_bytes().replace(values[:2].numpy().tobytes(), bytes(8), 1))
    with pytest.raises(ValueError, match="is damaged"):
        read_checkpoint(path, 1, "own")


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


def test_a_damaged_episode_is_made_again_and_damaged_settings_are_named(dataset):  # noqa: F811
    record_without_assembling()
    for _ in cuts(PARTIAL / "settings.json"):
        with pytest.raises(ValueError, match=r"settings\.json is damaged"):
            record(INSERT, "own-v0", episodes=2)
    for path, size in zip(PARTIAL.glob("*.npz"), (0, -1), strict=True):
        path.write_bytes(path.read_bytes()[:size])
    assert_same(contents(record(INSERT, "own-v0", episodes=2)), contents(dataset))


@pytest.mark.parametrize("name", ["main_data.hdf5", "metadata.json"])
def test_a_damaged_dataset_is_named(dataset, name):  # noqa: F811
    shutil.copytree(dataset.storage.data_path, "data")
    for _ in cuts(Path("data", name), 3):
        with pytest.raises(ValueError, match="data, which may be damaged"):
            diffusion.train(replace(test_diffusion.TINY, dataset="data"))

"""Recording the experts as Minari datasets."""

import subprocess
import sys
import time

import minari
import numpy as np
import pytest
from helpers import INSERT, WALK, assert_same

from locomanip import demonstrations
from locomanip.cli import main
from locomanip.demonstrations import record


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    return tmp_path / "datasets"


def test_minari_loads_a_recording_and_its_own_env_replays_it(capsys):
    main(["record", INSERT, "--episodes", "2", "--camera"])
    name = f"locomanip/{INSERT}/scripted-camera-v0"
    assert name in capsys.readouterr().out
    assert list(minari.list_local_datasets()) == [name]
    dataset = minari.load_dataset(name)
    episode, env = dataset[1], dataset.recover_environment()
    seed = next(iter(dataset.storage.get_episode_metadata([1])))["seed"]
    steps = [env.reset(seed=seed), *map(env.step, episode.actions)]
    assert_same(episode.observations, {key: [s[0][key] for s in steps] for key in steps[0][0]})
    np.testing.assert_allclose(episode.rewards, [step[1] for step in steps[1:]])
    assert steps[-1][4]["is_success"]
    assert episode.terminations.tolist() == [step[2] for step in steps[1:]]


def test_a_killed_recording_goes_on_to_the_same_dataset(root):
    command = ["-m", "locomanip", "record", INSERT, "--episodes", "6", "--dataset", "cut-v0"]
    with subprocess.Popen([sys.executable, *command]) as process:
        while not (kept := list(root.glob(".cut-v0.partial/*.npz"))):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert not minari.list_local_datasets()
    with pytest.raises(ValueError, match="unfinished recording"):
        record(INSERT, "cut-v0", episodes=6, seed=1)
    assert kept[0].exists()
    resumed, whole = (record(INSERT, name, episodes=6) for name in ("cut-v0", "whole-v0"))
    assert resumed.total_episodes == 6
    assert_same(*([(e.observations, e.actions) for e in own] for own in (resumed, whole)))
    assert sorted(path.name for path in root.iterdir()) == ["cut-v0", "whole-v0"]
    with pytest.raises(FileExistsError, match="whole-v0"):
        record(INSERT, "whole-v0")


def test_only_successes_are_kept_and_a_hopeless_recording_stops(monkeypatch):
    monkeypatch.setattr(demonstrations, "PATIENCE", 3)
    with pytest.raises(RuntimeError, match=r"failed 3 of 3 tries.*timeout"):
        record(INSERT, episodes=2, max_episode_steps=2)


@pytest.mark.parametrize(
    ("env_id", "kwargs", "message"),
    [
        (WALK, {}, "has no expert"),
        (INSERT, {"episodes": 0}, "episodes must be"),
        (INSERT, {"dataset": "../out-v0"}, "not a Minari id"),
        (INSERT, {"dataset": "unnumbered"}, "not a Minari id"),
        (INSERT, {"control": "joints"}, "plan for the gripper"),
        (INSERT, {"flat": True}, "flat"),
        (INSERT, {"rewards": {"own": lambda state: state.steps}}, "plain data"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(root, env_id, kwargs, message):
    with pytest.raises(ValueError, match=message):
        record(env_id, **kwargs)
    assert not list(root.glob("**/*"))

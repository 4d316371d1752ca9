"""Recording the experts as Minari datasets."""

import minari
import numpy as np
import pytest
from helpers import INSERT, WALK, assert_same

import locomanip
from locomanip import demonstrations
from locomanip.cli.main import main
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


def test_a_task_with_no_expert_records_a_policy_and_keeps_every_episode():
    locomanip.register("Own-v0", locomanip.task_of(WALK), max_episode_steps=70)
    with pytest.raises(ValueError, match="no expert and no reference"):
        record("Own-v0")
    fallen = record("Own-v0", episodes=2, policy=lambda rows: np.ones((len(rows), 29)))
    walked = record(WALK, episodes=2, max_episode_steps=70)
    assert walked.id == f"locomanip/{WALK}/policy-v0"
    assert [(own.terminations[-1], own.truncations[-1]) for own in (fallen[0], walked[0])] == [
        (True, False),
        (False, True),
    ]
    wanted = locomanip.load_policy(WALK)(walked[1].observations[:-1])
    np.testing.assert_allclose(walked[1].actions, wanted, atol=1e-5)


def test_only_successes_are_kept_and_a_hopeless_recording_stops(monkeypatch):
    monkeypatch.setattr(demonstrations, "PATIENCE", 3)
    with pytest.raises(RuntimeError, match=r"failed 3 of 3 tries.*timeout"):
        record(INSERT, episodes=2, max_episode_steps=2)


@pytest.mark.parametrize(
    ("env_id", "kwargs", "message"),
    [
        (WALK, {"policy": "expert"}, "has no expert"),
        (INSERT, {"policy": WALK}, "is a policy for G1Walk-v0"),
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

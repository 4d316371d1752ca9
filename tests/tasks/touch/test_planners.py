"""The shipped planners, and the protocol that scores them."""

import gymnasium as gym
import numpy as np
import pytest
from helpers import CHIP, INSERT, REORIENT, FailAt, actions, assert_same, play, started

import locomanip
from locomanip.cli.main import main
from locomanip.policies import reference_path


@pytest.fixture(scope="module")
def seen():
    envs = started(CHIP, 3, flat=False)
    return [step[0] for step in play(envs, actions(envs, 13, size=0.1))]


def row(observation, world):
    return {key: values[world] for key, values in observation.items()}


def test_a_reset_clears_one_worlds_history_and_plan(seen):
    batch, old, new = (locomanip.load_policy(CHIP) for _ in range(3))
    for step, observation in enumerate(seen):
        if step == 7:
            batch.reset(np.array([False, True, False]))
        moves = batch(observation)
        np.testing.assert_allclose(moves[0], old(row(observation, 0)), atol=1e-3)
        if step >= 7:
            np.testing.assert_allclose(moves[1], new(row(observation, 1)), atol=1e-3)


def test_it_looks_only_when_it_replans_and_never_at_the_critic(seen):
    plain, misled = (locomanip.load_policy(CHIP) for _ in range(2))
    for step, observation in enumerate(seen[:11]):
        moved = {
            "fixtures": observation["fixtures"] + 0.03 * (step in (1, 2, 3, 10)),
            "critic": np.ones((3, 9)),
        }
        assert np.array_equal(plain(observation), misled(observation | moved)) == (step < 10)


def test_a_misfit_is_named(seen):
    planner = locomanip.load_policy(CHIP)
    with pytest.raises(ValueError, match="observes a dict with 'pose'"):
        planner(np.zeros(799))
    planner(seen[0])
    with pytest.raises(ValueError, match="following 3 worlds"):
        planner(row(seen[0], 0))
    with pytest.raises(ValueError, match="mask must have"):
        planner.reset(np.zeros(2, bool))
    with pytest.raises(ValueError, match=r"'image'.*camera=\[96, 72\]"):
        locomanip.load_policy(REORIENT, camera=True)(gym.make(REORIENT).reset(seed=0)[0])
    with pytest.raises(ValueError, match=f"policy for {CHIP}, not {INSERT}"):
        locomanip.evaluate(INSERT, planner)
    with pytest.raises(FileNotFoundError, match="no reference policy for the camera"):
        locomanip.load_policy(CHIP, camera=True)


def test_the_camera_planner_succeeds_from_the_image():
    report = locomanip.evaluate(REORIENT, episodes=2, env_kwargs={"camera": True})
    assert report.metrics["success"] == 1


def test_a_score_does_not_depend_on_how_the_episodes_are_batched():
    reports = [locomanip.evaluate(INSERT, episodes=3, batched=own) for own in (True, False)]
    assert reports[0].metrics == pytest.approx(reports[1].metrics, abs=0.3)


def test_a_report_counts_the_reasons_for_failure(capsys):
    def let_go(observation):
        return np.tile(np.eye(14)[6], (len(observation["width"]), 1))

    report = locomanip.evaluate(INSERT, let_go, episodes=35)
    assert_same(report.metrics, {"success": 0.0})
    assert report.rows == [{"failure": "dropped", "episodes": 35}]
    main(
        [
            "eval",
            INSERT,
            "--policy",
            "expert",
            "--episodes",
            "1",
            "--options",
            "controller=position",
        ]
    )
    assert "| success | 1.000" in capsys.readouterr().out


def test_all_shipped_policies_are_under_twenty_megabytes():
    package = reference_path(CHIP).parents[3]
    assert sum(p.stat().st_size for p in package.rglob("*") if p.suffix in (".onnx", ".npz")) < 20e6


@pytest.mark.parametrize("mode", ["next_step", "same_step", "disabled"])
def test_a_reset_where_episodes_end_gives_a_new_planner_in_any_autoreset_mode(mode):
    early = {"early": FailAt(3, world=1)}
    envs = gym.make_vec(CHIP, 2, autoreset_mode=mode, terminations=early)
    policy, observation = locomanip.load_policy(CHIP), envs.reset(seed=0)[0]
    for _ in range(3 + (mode == "next_step")):
        observation, _, ended, _, _ = envs.step(policy(observation))
        policy.reset(ended)
    if mode == "disabled":
        observation = envs.reset(options={"reset_mask": ended})[0]
    new = locomanip.load_policy(CHIP)
    for _ in range(2):
        action, wanted = policy(observation), new({key: own[1] for key, own in observation.items()})
        assert action[1] == pytest.approx(wanted, abs=1e-5)
        observation = envs.step(action)[0]

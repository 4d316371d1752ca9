"""`locomanip train`: what it writes, how it goes through stages, and how it resumes."""

import csv
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import SEATED, STAND, WALK, run_python
from learning.tiny import SIZE, TINY, first, new, scalars, shrunk, stored, train

import locomanip
from locomanip.cli.main import main
from locomanip.learning import loop, recipes_of
from locomanip.learning.ppo.learner import PpoLearner


def curve():
    return list(csv.DictReader(Path("run/curve.csv").read_text().splitlines()))


def test_the_command_trains_scores_and_resumes(capsys):
    small = "--set actor=16, critic=16, worlds=4 horizon=8 --episodes 2"
    main(f"train {WALK} --recipe paper --steps 64 --out run {small}".split())
    *_, printed = capsys.readouterr().out.partition("Trained for 64 steps")
    score = json.loads(Path("run/score.json").read_text())
    row = next(line for line in printed.splitlines() if line.startswith("| rmse_vx"))
    assert f"{score['metrics']['rmse_vx']:.3f}" in row
    assert f"{score['reference']['rmse_vx']:.3f}" in row

    main(f"train {WALK} --steps 96 --out run --episodes 0".split())
    assert [(own["version"], own["steps"]) for own in curve()] == [
        ("1", "32"),
        ("1", "64"),
        ("1", "96"),
    ]
    rewards = [float(own["reward"]) for own in curve()]
    np.testing.assert_allclose(rewards, scalars("run/reward"), rtol=1e-5)
    assert not Path("run/score.json").exists()  # It was of the older policy.


def test_a_finished_run_writes_only_what_is_missing():
    run = train(TINY, steps=32)
    before = {path: path.stat().st_mtime_ns for path in Path("run").glob("[!.]*")}
    assert train().steps == train(TINY, steps=32).steps == 32
    assert before == {path: path.stat().st_mtime_ns for path in Path("run").glob("[!.]*")}
    run.policy.write_bytes(run.policy.read_bytes()[:999])
    assert locomanip.load_policy(train()).metadata["training"]["steps"] == 32


def test_a_seed_decides_the_run(no_exports):
    for out, seed in enumerate((0, 0, 1)):
        train(TINY, steps=32, seed=seed, out=str(out))
    one, again, other = (stored(own).state["actor_state_dict"]["mlp.0.weight"] for own in "012")
    assert torch.equal(one, again)
    assert not torch.equal(one, other)


def test_stages_share_the_steps_and_a_cut_run_goes_on_in_its_stage(no_exports, monkeypatch):
    recipe = TINY, TINY.then(192, {"rewards": {"posture": None}}, worlds=8)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "SAVE_SECONDS", 0.0)
        patch.setattr(loop, "SAVING_SHARE", float("inf"))
        patch.setattr(PpoLearner, "export", lambda _, __, own: 1 / (128 - own["steps"]))
        train(*recipe, steps=192)
    assert train().steps == 192
    assert [(own["stage"], own["steps"]) for own in curve()] == [
        ("1", "32"), ("1", "64"), ("2", "128"), ("2", "192"),
    ]  # fmt: skip
    assert len(scalars("reward/posture")) == 2
    assert stored().state["actor_state_dict"]["obs_normalizer.count"] == 192


def test_a_stage_added_to_a_finished_run_gives_what_the_whole_recipe_would():
    one = replace(TINY, steps=40)
    two = one.then(90, anneal=0.1)
    recipe = one, two, two.then(200)
    train(*recipe[:2])
    seen = new(TINY).env.begin()["actor"].numpy()
    runs = train(*recipe), train(*recipe, out="whole")
    np.testing.assert_array_equal(*(locomanip.load_policy(run)(seen) for run in runs))


def test_a_stage_of_another_form_starts_from_the_last_ones_policy():
    *stages, imagined, _ = map(shrunk, recipes_of(SEATED)["reference"])
    seen = new(TINY).env.begin()["actor"].numpy()
    before = locomanip.load_policy(train(stages[0]))(seen)
    policy = locomanip.load_policy(train(stages[0], replace(imagined, steps=24)))
    np.testing.assert_allclose(policy(seen), before, atol=1e-6)  # Its actor has not learned yet.
    stages = policy.metadata["training"]["stages"]
    assert [(own["learner"], own["from_step"]) for own in stages] == [
        ("ppo", 0),
        ("model_based", 96),
    ]


@pytest.mark.parametrize(
    ("stages", "changes", "message"),
    [
        ((), {"env_id": WALK}, f"holds a run of {SEATED}"),
        ((), {"seed": 1}, "with seed=0"),
        ((), {"settings": {"kl": 0.5}}, "with kl=0.01"),
        ((), {"init": SEATED}, "with init=None"),
        ((TINY.but({"noise": 0.0}),), {}, "with noise=None"),
    ],
)
def test_a_change_to_a_stage_that_has_begun_is_refused(no_exports, stages, changes, message):
    train(TINY, steps=32)
    before = Path("run/checkpoint.pt").read_bytes()
    with pytest.raises(ValueError, match=message):
        train(*stages, steps=64, **changes)
    assert Path("run/checkpoint.pt").read_bytes() == before


def test_a_recipe_with_code_in_it_has_to_be_passed_again(no_exports):
    def stage(weight):
        return TINY.but({"rewards": {"own": (lambda state: state.action[:, 0], weight)}})

    train(stage(1.0), steps=32)
    with pytest.raises(ValueError, match="Pass the recipe"):
        train(steps=64)
    with pytest.raises(ValueError, match="holds a run with rewards="):
        train(stage(2.0), steps=64)
    assert train(stage(1.0), steps=64).steps == 64


def test_a_policy_is_scored_with_the_observations_that_it_was_trained_on():
    stage = TINY.but({"observations": {"gyro": None}, "terminations": {"torso_tilt": None}})
    run = train(stage, env_id=WALK, steps=32, episodes=1)
    assert run.report.metrics["survival"] == 0  # The task's own termination is back.


def test_fine_tuning_keeps_the_rewards_of_the_policy_unless_a_recipe_is_named(no_exports):
    train(init=SEATED, steps=32, settings=SIZE)
    train(first(SEATED, actor=(256, 128), steps=32), init=SEATED, out="named")
    costs = [stored(own).recipe[0].changes["rewards"]["failure"] for own in ("run", "named")]
    assert costs == [-15, -5]


def test_a_mistake_in_a_later_stage_is_refused_before_the_first():
    with pytest.raises(ValueError, match="no term 'strider'"):
        train(TINY, TINY.then(32, {"rewards": {"strider": 1.0}}))
    assert not list(Path("run").glob("[!.]*"))


def test_a_new_run_does_not_replace_a_policy():
    Path("run").mkdir()
    Path("run/policy.onnx").write_text("mine")
    with pytest.raises(FileExistsError, match="Choose another --out"):
        train(TINY)
    assert Path("run/policy.onnx").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--recipe fast", "no recipe 'fast'. It has: quick, "),
        ("--recipe json:dumps", "A recipe is a tuple of one or more Stage"),
        ("--recipe json:RECIPE", "no attribute 'RECIPE'"),
        ("--steps 0", "steps must be a whole number from 1"),
        (f"--seed {2**32}", "seed must be under"),
        ("--seed -1", "seed must be"),
        ("--episodes -1", "episodes, unless it is 0, must be"),
        ("--set worlds", "--set takes NAME=VALUE"),
        ("--set world=4", "no setting 'world'. Valid: "),
        ("--set worlds=many", "worlds must be int, not 'many'"),
        ("--init none.onnx", "none.onnx is not a file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(line, message):
    with pytest.raises(SystemExit, match=message):
        main(["train", WALK, *line.split()])
    assert not Path("runs").exists()


def test_a_missing_extra_is_named(monkeypatch):
    result = run_python("""
import sys, locomanip
sys.modules["torch"] = None
for env_id in "G1Walk-v0", "Go2Chip-v0":
    try:
        locomanip.train(env_id)
    except ModuleNotFoundError as error:
        print(error)
""")
    assert [line.split("`")[1] for line in result.stdout.splitlines()] == ["ppo", "diffusion"]
    monkeypatch.setitem(sys.modules, "pinocchio", None)
    with pytest.raises(ModuleNotFoundError, match=r"`pinocchio` extra.*--episodes 0"):
        locomanip.train(STAND, steps=1)
    assert not Path("runs").exists()

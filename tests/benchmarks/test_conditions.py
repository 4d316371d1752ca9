"""The command that runs the eight conditions of "Stay Seated"."""

from pathlib import Path

import pytest
from helpers import SEATED
from learning.tiny import first

import locomanip
from benchmarks import conditions as table
from locomanip.learning import recipes_of


def test_each_condition_has_its_own_switches():
    paper = recipes_of(SEATED)["paper"]
    recipes = {name: table.configured(paper, name) for name in table.CONDITIONS}
    assert len(set(map(repr, recipes.values()))) == 8
    assert recipes["SY+CC"] == paper
    assert recipes["FS"][0].changes == {"rewards": {}}
    assert recipes["FS"][0].learner == paper[0].learner.but(symmetry="none", curriculum_share=0)


def test_it_trains_scores_and_resumes_without_doing_either_again(monkeypatch, capsys):
    monkeypatch.setattr(table, "recipes_of", lambda _: {"quick": (first(SEATED),)})
    monkeypatch.setattr(table, "CONDITIONS", {"SY+FS": table.CONDITIONS["SY+FS"]})
    options = {"recipe": "quick", "steps": 8, "worlds": 2, "episodes": 1, "out": Path("out")}
    table.main(seeds=2, **options)
    printed = capsys.readouterr().out.splitlines()[-1]
    assert printed.split()[1:6] == ["SY+FS", "|", "0", "of", "2"]
    training = locomanip.load_policy("out/SY+FS/1/policy.onnx").metadata["training"]
    assert (training["seed"], training["curriculum"]) == (1, 1)
    assert "foot_slip" not in training["stages"][0]["changes"]["rewards"]

    monkeypatch.setattr(locomanip, "evaluate", None)
    table.main(seeds=2, **options)
    assert capsys.readouterr().out.splitlines()[-1] == printed


def test_only_conditions_that_travel_get_figures_and_those_include_every_seed():
    good = dict(zip(table.PAPER, (0.2, 0.2, 0.1, 1.0, 0.02), strict=True))
    still = good | {"rmse_vx": 0.5, "rmse_vy": 0.4}
    *_, mixed, sitting = table.table({"FS": [good, still], "CC": [still, still]}).splitlines()
    assert "1 of 2 | 0.3500 ± 0.2121" in mixed
    assert "±" not in sitting


def test_a_bad_count_is_refused_before_any_training():
    with pytest.raises(ValueError, match="episodes must be"):
        table.main(episodes=0)
    assert not Path("runs").exists()

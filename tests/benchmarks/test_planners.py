"""The command that fills the paper's table of planners."""

import json
from pathlib import Path

from helpers import INSERT

import locomanip
from benchmarks import planners
from locomanip.learning import Result


def test_the_table_scores_each_variant_under_its_controller(monkeypatch, capsys):
    """With the shipped planner in place of each that it would train."""

    def shipped(env_id, recipe, *, out, settings, **_):
        assert (out.name, Path(settings["dataset"]).is_dir()) == (settings["variant"], True)
        out.mkdir()
        (out / "policy.onnx").write_bytes(locomanip.load_policy(env_id).path.read_bytes())
        return Result(out / "policy.onnx", 0, 0.0, None)

    monkeypatch.setattr(locomanip, "train", shipped, raising=False)
    planners.main(tasks=(INSERT,), demonstrations=1, episodes=1, out=Path("table"))
    assert "1.00 (0.21 to 1.00) | 0.15, 0.70, 0.70, 0.85" in capsys.readouterr().out
    reports = sorted(Path("table").rglob("P*.json"), key=lambda path: path.name)
    assert [path.name[:2] for path in reports] == ["P1", "P2", "P3", "P4"]
    assert all(json.loads(path.read_text())["episodes"] == 1 for path in reports)

"""`make test-gpu`, tried on Warp's CPU device."""

import json
import os
import time
from functools import partial
from pathlib import Path

import pytest
import torch
from helpers import ROOT, STAND, WALK

from benchmarks.gpu import checks, report
from benchmarks.gpu.workers import Worker
from locomanip.physics.gpu import WarpBatch


class InProcess:
    """A worker that uses the kernels loaded here, and on which one id always breaks."""

    def run(self, check, deadline):
        return {"passed": False, "error": "broken"} if STAND in check.args else check()

    def close(self):
        pass


def test_one_ids_failure_is_recorded_beside_the_results_of_another(monkeypatch):
    monkeypatch.setattr(report, "Worker", InProcess)
    with pytest.raises(SystemExit, match=f"^Failed: {STAND}$"):
        report.main("warp-cpu", (STAND, WALK), worlds=2, processes=1)
    saved = json.loads(Path("runs/gpu.json").read_text())
    assert (saved["version"], saved["passed"]) == (1, False)
    assert saved["libraries"]["torch"] == torch.__version__
    assert saved["ids"][STAND] == {"agreement": {"passed": False, "error": "broken"}}
    assert saved["ids"][WALK]["training"] == {"passed": True, "steps": 32}
    assert saved["ids"][WALK]["speed"]["steps_per_second"] > 0


def test_wrong_physics_does_not_agree(monkeypatch):
    step = WarpBatch.step
    monkeypatch.setattr(WarpBatch, "step", lambda self: (self.data("ctrl").mul_(1.05), step(self)))
    result = checks.agreement(WALK, "warp-cpu", 2)
    assert result["finite"]
    assert not result["passed"]


def test_a_worker_outlives_an_error_a_crash_and_a_hang(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    worker = Worker()

    def run(*call, seconds=60):
        return worker.run(partial(*call), time.monotonic() + seconds)

    assert "ZeroDivisionError" in run(divmod, 1, 0)["error"]
    assert "exit code 3" in run(os._exit, 3)["error"]
    assert "Time ran out" in run(time.sleep, 60, seconds=0.3)["error"]
    assert run(dict, {"passed": True})["passed"]
    worker.close()


def test_a_missing_gpu_is_named_before_anything_runs(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(RuntimeError, match="needs an NVIDIA GPU"):
        report.main()
    assert not Path("runs").exists()

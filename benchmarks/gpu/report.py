"""Running the checks over many ids within a time limit, into one JSON file."""

import json
import os
import platform
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from importlib import metadata
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import torch
import warp as wp

import locomanip
from benchmarks.gpu import checks
from benchmarks.gpu.workers import Result, Worker
from locomanip.core.checks import check_count
from locomanip.core.files import replacing
from locomanip.core.gym.backends import MAX_THREADS, MAX_WORLDS
from locomanip.core.registry import spec_of
from locomanip.physics import room
from locomanip.physics.devices import open_device

VERSION = 1
LIBRARIES = ("locomanip", "mujoco", "mujoco-warp", "warp-lang", "torch", "rsl-rl-lib", "numpy")
TIMING_SHARE = 0.25
"""Of the time limit, kept for the timings."""
BYTES_PER_PROCESS = 5e9
"""A guess at what one takes of a GPU, and of the host while it compiles."""


def main(
    device: str = "cuda",
    ids: tuple[str, ...] = (),
    out: Path = Path("runs/gpu.json"),
    worlds: int | None = None,
    processes: int | None = None,
    minutes: float | None = None,
) -> None:
    """Check ids against the CPU, train them briefly and time them. Exits with 1 unless all pass.

    Args:
        device: cuda, cuda:N, or warp-cpu for a small trial.
        ids: All by default.
        out: The JSON file, which is rewritten after each check.
        worlds: In each batch: 4096, or 8 in a trial.
        processes: Ids that are checked at once; by default what cores and memory allow.
        minutes: Checks that have not ended by then fail: 9.5, or 60 in a trial.
    """
    start, trial = time.monotonic(), device == "warp-cpu"
    if not (trial or device.startswith("cuda")):
        raise ValueError(f"device must be 'cuda', 'cuda:N' or 'warp-cpu', not {device!r}.")
    machine = _machine(open_device(device.removeprefix("warp-")))
    names = list(dict.fromkeys(spec_of(name).id for name in ids or locomanip.env_ids()))
    worlds = (8 if trial else 4096) if worlds is None else worlds
    processes = _processes(machine) if processes is None else processes
    check_count("worlds", worlds, MAX_WORLDS)
    check_count("processes", processes, MAX_THREADS)
    limit = 60 * ((60 if trial else 9.5) if minutes is None else minutes)
    report = _Report(out, names, device, worlds, machine, start)
    _run(report, min(processes, len(names)), start + (1 - TIMING_SHARE) * limit, start + limit)
    failed = report.failed()
    print(f"{len(names) - len(failed)} of {len(names)} ids passed on {device}: {out}")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


class _Report:
    """The file is whole after each check, so that a run that is cut short leaves its results."""

    CHECKS = checks.agreement, checks.training, checks.speed

    def __init__(
        self, path: Path, ids: list[str], device: str, worlds: int, machine: dict, start: float
    ) -> None:
        self.results: dict[str, dict[str, Result]] = {name: {} for name in ids}
        self._path, self._start, self._lock = path, start, threading.Lock()
        self._batch = device, worlds
        self._head = {
            "version": VERSION,
            "date": datetime.now(UTC).isoformat(timespec="seconds"),
            "device": device,
            "worlds": worlds,
            "machine": machine,
            "libraries": {name: metadata.version(name) for name in LIBRARIES},
            "tolerances": checks.TOLERANCES,
        }
        self._write()

    def add(self, check: Callable[..., Result], env_id: str, by: Worker, deadline: float) -> None:
        """Run a check and record it, unless the id could not even be stepped."""
        if "error" in self.results[env_id].get("agreement", {}):
            return
        result = by.run(partial(checks.prepared, check, env_id, *self._batch), deadline)
        with self._lock:
            self.results[env_id][check.__name__] = result
            self._write()
            verdict = "passed" if result["passed"] else f"FAILED {result.get('error', result)}"
            print(f"{env_id}: {check.__name__} {verdict}", flush=True)

    def failed(self) -> list[str]:
        """The ids that have not passed every check."""
        return [
            name
            for name, own in self.results.items()
            if sum(result["passed"] for result in own.values()) < len(self.CHECKS)
        ]

    def _write(self) -> None:
        state = {"passed": not self.failed(), "seconds": round(time.monotonic() - self._start)}
        with replacing(self._path) as file:
            file.write(json.dumps(self._head | state | {"ids": self.results}, indent=2).encode())


def _run(report: _Report, processes: int, checked_by: float, timed_by: float) -> None:
    """Ids compile, compare and train side by side. Then each is timed with the device to itself."""
    workers, idle = [Worker() for _ in range(processes)], SimpleQueue[Worker]()
    for worker in workers:
        idle.put(worker)

    def check(env_id: str) -> None:
        worker = idle.get()
        try:
            report.add(checks.agreement, env_id, worker, checked_by)
            report.add(checks.training, env_id, worker, checked_by)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(processes)
    try:
        list(pool.map(check, report.results))
        for env_id in report.results:
            report.add(checks.speed, env_id, workers[0], timed_by)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()


def _machine(device: torch.device) -> dict[str, Any]:
    machine: dict[str, Any] = {
        "system": platform.platform(),
        "python": platform.python_version(),
        "cores": os.cpu_count(),
        "free_bytes": room.free_host_bytes(),
    }
    if device.type == "cuda":
        machine |= {
            "gpu": torch.cuda.get_device_name(device),
            "gpu_free_bytes": torch.cuda.mem_get_info(device)[0],
            "cuda_of_driver": wp.get_cuda_driver_version(),
            "cuda_of_warp": wp.get_cuda_toolkit_version(),
            "cuda_of_torch": torch.version.cuda,
        }
    return machine


def _processes(machine: dict[str, Any]) -> int:
    free = min(size for name, size in machine.items() if name.endswith("free_bytes"))
    return max(1, min(machine["cores"], int(free / BYTES_PER_PROCESS)))

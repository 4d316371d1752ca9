"""Choosing which ops to compile, and which to leave to NumPy."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import torch

from locomanip.core.compiling.kernels import kernel
from locomanip.core.compiling.tracing import Trace, keeps_state, roots_of
from locomanip.core.compiling.twin import Twin
from locomanip.core.loop.binding import Binding, Part
from locomanip.physics import Op, graphs


class Compiler:
    """Gives each part of a binding's step as ops, of which most are one compiled graph."""

    def __init__(self, real: Binding) -> None:
        self._real = real
        with _like_numpy():
            self._twin = Twin(real)
        self._roots = roots_of(self._twin.pairs())
        self._obstacles: dict[Part, list[str | None]] = {}
        self._warned: set[str] = set()

    def ops(self, part: Part, control_step: int) -> list[Op]:
        """They do what `part(real)` does at this control step of a step."""
        ops: list[Op] = []
        with _like_numpy():
            twins = part(self._twin)
            if part not in self._obstacles:
                self._twin.state.control_step = None
                self._obstacles[part] = [self._obstacle(op) for op in twins]
            self._twin.state.control_step = control_step
            rows = zip(self._obstacles[part], part(self._real), twins, strict=True)
            for eager, stretch in groupby(rows, lambda row: bool(row[0])):
                _, real, traceable = zip(*stretch, strict=True)
                ops += real if eager else [Op("compiled terms", self._compiled(traceable))]
        return ops

    def _obstacle(self, op: Op) -> str | None:
        """Why it cannot be compiled, of which it warns once."""
        try:
            obstacle = graphs.find_obstacle(op, torch.device("cpu"))
            if not obstacle and keeps_state(self._trace([op]), self._trace([op])):
                obstacle = "keeps values outside `state.memory`"
        except Exception as error:
            obstacle = f"fails on torch's tensors ({error})"
        if obstacle and op.name not in self._warned:
            self._warned.add(op.name)
            warnings.warn(
                f"{op.name} cannot be compiled, because it {obstacle}. It runs eagerly.",
                RuntimeWarning,
                stacklevel=2,
            )
        return obstacle

    def _compiled(self, ops: Sequence[Op]) -> Callable[[], Any]:
        trace = self._trace(ops)
        return kernel(trace.graph, trace.inputs, self._real.state.physics.threads)

    def _trace(self, ops: Sequence[Op]) -> Trace:
        with Trace(self._roots) as trace:
            for op in ops:
                op.run()
        return trace


@contextmanager
def _like_numpy() -> Iterator[None]:
    """A mask times a number is a float64. And no threads start, which a fork would hang on."""
    dtype, threads = torch.get_default_dtype(), torch.get_num_threads()
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_default_dtype(dtype)
        torch.set_num_threads(threads)

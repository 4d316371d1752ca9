"""Finding out which torch code can replay as a CUDA graph, and capturing it.

A graph replays kernels, not Python. So code is ruled out if it reads the device, copies from the
host, or launches other kernels from one call to the next. The check also works with no GPU.
"""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from locomanip.physics.base import Op

_READS, _COPIES = "reads values from the device", "copies values from the host"
_READING_METHODS = {"cpu", "numpy", "tolist", "__array__"}
_CONSTRUCTORS = {"tensor", "as_tensor", "asarray"}


def split(ops: Sequence[Op], device: torch.device) -> Iterator[tuple[list[Op], str | None]]:
    """Stretches of ops that can be captured, and between them single ops with their obstacle."""
    checked = [(op, find_obstacle(op, device)) for op in ops]
    for (obstacle, _), group in groupby(checked, lambda pair: (pair[1], pair[1] and pair[0].name)):
        yield [op for op, _ in group], obstacle


def find_obstacle(op: Op, device: torch.device) -> str | None:
    """Why `op` cannot be captured, or None if it can. This runs it three times."""
    if op.eager:
        return "is marked `eager`"
    op.run()  # A first call may create constants.
    traces = []
    for _ in range(2):
        try:
            with _refusing_to_wait(device), _Calls() as calls, _Kernels() as kernels:
                op.run()
        except RuntimeError:
            return _READS
        if obstacle := calls.obstacle or kernels.obstacle:
            return obstacle
        traces.append(kernels.trace)
    return None if traces[0] == traces[1] else "depends on Python values that change"


def capture(run: Callable[[], None], stream: torch.cuda.Stream) -> Callable[[], None]:
    """A callable that replays the kernels of `run`."""
    graph = torch.cuda.CUDAGraph()
    with (
        no_garbage_collection(),
        torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"),
    ):
        run()
    return graph.replay


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For a capture, which fails if a collection frees some other env's array or graph in it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def _refusing_to_wait(device: torch.device) -> Iterator[None]:
    """On a GPU, also catch the waits that hide inside torch's own kernels."""
    if device.type != "cuda":
        yield
        return
    before = torch.cuda.get_sync_debug_mode()
    torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode(before)


class _Calls(TorchFunctionMode):
    """Watches Python-level calls, some of which launch no kernel on a CPU tensor."""

    obstacle: str | None = None

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "")
        if name in _READING_METHODS:
            self.obstacle = _READS
        elif name in _CONSTRUCTORS and not torch.is_tensor(args[0]):
            self.obstacle = _COPIES
        return func(*args, **(kwargs or {}))


class Watcher(TorchDispatchMode):
    """Sees each kernel that torch launches."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Nothing here runs under Dynamo, and to hide from it would take seconds of imports."""
        return False


class _Kernels(Watcher):
    """Records each kernel with its non-tensor arguments."""

    def __init__(self) -> None:
        super().__init__()
        self.obstacle: str | None = None
        self.trace: list[str] = []

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = func.overloadpacket.__name__
        if name in ("index", "index_put", "index_put_"):
            if any(index is not None and index.dtype == torch.bool for index in args[1]):
                self.obstacle = _READS
        elif {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(func.tags):
            self.obstacle = _READS
        elif name == "lift_fresh" and args[0].ndim:
            self.obstacle = _COPIES
        values = [leaf for leaf in tree_leaves((args, kwargs)) if not torch.is_tensor(leaf)]
        self.trace.append(f"{func} {values}")
        return func(*args, **(kwargs or {}))

"""Recording what ops do to the twin's tensors, as a graph over the real arrays."""

from collections.abc import Iterable
from operator import getitem
from typing import Any

import numpy as np
import torch
from torch.fx import Graph, Node
from torch.fx.node import map_aggregate

from locomanip.physics.graphs import Watcher

aten = torch.ops.aten
Roots = dict[int, tuple[torch.Tensor, torch.Tensor]]
"""By the address of its storage: a whole tensor of the twin, and the real one."""


def roots_of(pairs: Iterable[tuple[torch.Tensor, np.ndarray]]) -> Roots:
    """The other tensors among the pairs are views of these."""
    return {
        _address(own): (own, torch.from_numpy(array))
        for own, array in pairs
        if own.is_contiguous() and own.nbytes == own.untyped_storage().nbytes() > 0
    }


class Trace(Watcher):
    """Within it, each kernel joins `graph`, which works in place on `inputs`."""

    def __init__(self, roots: Roots) -> None:
        super().__init__()
        self.graph = Graph()
        self.inputs: list[torch.Tensor] = []
        self._roots = roots
        self._nodes: dict[torch.Tensor, Node] = {}
        self._placeholders: dict[torch.Tensor, Node] = {}
        self.constants: dict[torch.Tensor, int] = {}
        """The inputs that stand for no real array, each with its count of writes when first met."""
        self._end = self.graph.output(())
        self._start: Node | None = None

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if func is aten.lift_fresh.default and not result.ndim:  # A number that is assigned.
            node = self._call(aten.full.default, [], result.item(), dtype=result.dtype)
        else:
            args, kwargs = map_aggregate((args, kwargs or {}), self._argument)
            node = self._call(func, *args, **kwargs)
        if torch.is_tensor(result):
            self._nodes[result] = node
        else:
            self._nodes |= {own: self._call(getitem, node, i) for i, own in enumerate(result)}
        return result

    def _argument(self, value: Any) -> Any:
        if not torch.is_tensor(value):
            return value
        if value not in self._nodes:
            self._nodes[value] = self._captured(value)
        return self._nodes[value]

    def _captured(self, tensor: torch.Tensor) -> Node:
        """A tensor from before the trace is a constant, or a view of a real array."""
        if _address(tensor) not in self._roots:
            self.constants[tensor] = tensor._version
            return self._input(tensor)
        own, real = self._roots[_address(tensor)]
        node = self._input(real)
        for axis, span in enumerate(_box(tensor, own)):
            if span.stop - span.start < own.shape[axis]:
                node = self._call(aten.slice.Tensor, node, axis, span.start, span.stop)
        return self._call(aten.view.default, node, list(tensor.shape))

    def _input(self, tensor: torch.Tensor) -> Node:
        if tensor not in self._placeholders:
            with self.graph.inserting_before(self._start or self._end):
                self._placeholders[tensor] = self.graph.placeholder(f"input_{len(self.inputs)}")
            self.inputs.append(tensor)
        return self._placeholders[tensor]

    def _call(self, func: Any, *args: Any, **kwargs: Any) -> Node:
        with self.graph.inserting_before(self._end):
            node = self.graph.call_function(func, args, kwargs)
        self._start = self._start or node
        return node


def keeps_state(first: Trace, second: Trace) -> bool:
    """Whether code that gave these traces holds values from call to call, in tensors of its own."""
    return any(first.constants.get(own) != own._version for own in second.constants)


def _address(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


def _box(view: torch.Tensor, whole: torch.Tensor) -> tuple[slice, ...]:
    """The slices of `whole` of which `view` is a reshaping."""
    first = int(view.storage_offset())
    last = first + int(np.dot(np.subtract(view.shape, 1), view.stride()))
    box = tuple(slice(int(a), int(b) + 1) for a, b in np.unravel_index((first, last), whole.shape))
    if not whole[box].view(view.shape).squeeze().is_set_to(view.squeeze()):
        raise ValueError("It keeps a view that skips or reorders values.")
    return box

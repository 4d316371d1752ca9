"""A stand-in for a GPU, so that `device="cuda"` runs on a machine that has none.

Tensors stay on the host, but claim to be on `cuda:0` and refuse what CUDA tensors refuse. The
claim is a mark on a tensor's storage, which unlike a subclass survives `parameter.data = ...`.
torch's graphs replay kernels and no Python. Physics runs on Warp's CPU device, and streams do
nothing, so this finds no race.
"""

import gc
from contextlib import ExitStack, contextmanager, nullcontext
from unittest import mock

import numpy as np
import torch
import warp as wp
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
_CLAIMS = {"device": CUDA, "is_cuda": True, "is_cpu": False}
_CONVERTERS = {"tensor", "as_tensor", "asarray", "new_tensor"}
_MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type"}


@contextmanager
def pretend_cuda():
    """Within this, torch and Warp see one GPU. Yields Warp's stream as torch sees it."""
    to_torch, stream = wp.to_torch, mock.NonCallableMock(spec=["wait_stream"])
    stand_ins = {
        "torch.cuda.device_count": lambda: 1,
        "torch.cuda.current_device": lambda: 0,
        "torch.cuda.current_stream": lambda device: mock.NonCallableMock(spec=["wait_stream"]),
        "torch.cuda.stream": nullcontext,
        "torch.cuda.synchronize": lambda device=None: None,
        "torch.cuda.get_sync_debug_mode": lambda: 0,
        "torch.cuda.set_sync_debug_mode": lambda mode: None,
        "torch.cuda.CUDAGraph": _Graph,
        "torch.cuda.graph": lambda graph, stream, capture_error_mode: graph,
        "torch.serialization.default_restore_location": _restore,
        "warp.get_cuda_device_count": lambda: 1,
        "warp.is_mempool_enabled": lambda device: True,
        "warp.is_conditional_graph_supported": lambda: True,
        "warp.get_stream": lambda device: f"Warp's stream on {device}",
        "warp.stream_to_torch": {f"Warp's stream on {CUDA}": stream}.get,
        "warp.ScopedStream": lambda stream, sync_enter=True: wp.ScopedDevice("cpu"),
        "warp.to_torch": lambda array: _marked(to_torch(array)),
        "warp.from_torch": _unwatched(wp.from_torch),
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(mock.patch(name, stand_in))
        stack.enter_context(_Tensors())
        yield stream


class _Tensors(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        name, kwargs = getattr(func, "__name__", ""), dict(kwargs or {})
        if name == "__get__":
            return _attribute(func, args[0])
        if name in ("to", "cpu", "cuda"):
            return _moved(name, *args, **kwargs)
        arrays = list(_arrays((*args, *kwargs.values())))
        on_cuda = any(map(_on_cuda, arrays))
        if (device := kwargs.get("device")) is not None:
            to_cuda = torch.device(device).type == "cuda"
            kwargs |= {"device": "cpu"} if to_cuda else {}
            kwargs.pop("pin_memory", None)
            result = func(*args, **kwargs)
            result = result.clone() if name in _CONVERTERS and to_cuda != on_cuda else result
            return _marked(result) if to_cuda else result
        if on_cuda:
            _refuse_mistakes(name, args, arrays)
        result = func(*args, **kwargs)
        if on_cuda and name != "copy_":
            for tensor in filter(torch.is_tensor, _arrays([result])):
                if all(tensor is not given for given in arrays):
                    _marked(tensor)
        return result


def _refuse_mistakes(name, args, arrays):
    if name in ("numpy", "__array__"):
        raise TypeError("can't convert cuda:0 device type tensor to numpy.")
    if name in ("__getitem__", "__setitem__"):
        indices = list(_arrays([args[1]]))
        if not _on_cuda(args[0]) and any(map(_on_cuda, indices)):
            raise RuntimeError("indices should be on cpu, as the indexed tensor is.")
        arrays = [args[0], *_arrays(args[2:])] if indices else []  # A plain slice is a copy.
    elif name in _MAY_MIX or name in _CONVERTERS:
        return
    if any(array.ndim and not _on_cuda(array) for array in arrays) and any(map(_on_cuda, arrays)):
        raise RuntimeError(f"{name} expected all tensors on one device, but found cuda:0 and cpu.")


def _attribute(getter, tensor):
    name, value = getattr(getter.__self__, "__name__", ""), getter(tensor)
    if not _on_cuda(tensor):
        return value
    return _marked(value) if torch.is_tensor(value) else _CLAIMS.get(name, value)


def _moved(name, tensor, *args, copy=False, **kwargs):
    if name != "to":
        device, dtype = torch.device(name), None
    elif args and torch.is_tensor(args[0]):
        device, dtype = CUDA if _on_cuda(args[0]) else args[0].device, args[0].dtype
    else:
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
    to_cuda = _on_cuda(tensor) if device is None else device.type == "cuda"
    result = tensor.to(dtype or tensor.dtype, copy=copy or to_cuda != _on_cuda(tensor))
    return _marked(result) if to_cuda else result


def _arrays(values):
    for value in values:
        if isinstance(value, list | tuple):
            yield from _arrays(value)
        elif isinstance(value, torch.Tensor | np.ndarray):
            yield value


def _on_cuda(array):
    plain = type(array) in (torch.Tensor, torch.nn.Parameter)
    return plain and getattr(array.untyped_storage(), "on_cuda", False)


def _marked(tensor):
    with torch._C.DisableTorchFunction():
        tensor.untyped_storage().on_cuda = True
    return tensor


def _restore(storage, location):
    storage.on_cuda = str(location).startswith("cuda")
    return storage


def _unwatched(function):
    def call(*args, **kwargs):
        with torch._C.DisableTorchFunction():
            return function(*args, **kwargs)

    return call


class _Graph(TorchDispatchMode):
    """Runs the recorded kernels again, on the same memory and with the same scalars."""

    def __init__(self):
        super().__init__()
        self.kernels = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        assert not gc.isenabled(), "A garbage collection could free memory during this capture."
        result = func(*args, **(kwargs or {}))
        if not func.is_view:
            outputs = [] if func._schema.is_mutable else tree_leaves(result)
            self.kernels.append((func, args, kwargs or {}, outputs))
        return result

    @_unwatched
    def replay(self):
        for func, args, kwargs, outputs in self.kernels:
            for output, new in zip(outputs, tree_leaves(func(*args, **kwargs)), strict=False):
                output.copy_(new)

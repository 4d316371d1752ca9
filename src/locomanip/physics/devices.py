"""Opening a device for MuJoCo Warp, or saying why it cannot be used."""

import sys
from functools import cache

import torch
import warp as wp


def open_device(name: str) -> torch.device:
    """`"cpu"`, or a GPU with its index that both torch and Warp can use."""
    device = torch.device(name)
    if device.type == "cuda":
        if (device.index or 0) >= (count := torch.cuda.device_count()):
            raise RuntimeError(
                f"device={name!r} needs an NVIDIA GPU and a CUDA build of torch, but torch "
                f"{torch.__version__} sees {count} GPUs. Use device='cpu'."
            )
        if device.index is None:
            device = torch.device("cuda", torch.cuda.current_device())
    _start_warp()
    if device.type == "cuda" and (lack := _lack(device)):
        raise RuntimeError(f"torch sees {device}, but Warp {wp.__version__} {lack}")
    return device


def _lack(device: torch.device) -> str | None:
    """Warp brings its own CUDA, which may need a newer driver than torch's does."""
    if device.index >= wp.get_cuda_device_count():
        if not (toolkit := wp.get_cuda_toolkit_version()):
            return "was built without CUDA. Install warp-lang from PyPI."
        return (
            f"does not. It needs an NVIDIA driver for CUDA {toolkit[0]} (R580 or later for CUDA "
            f"13), and found {_driver()}. Update the driver."
        )
    if not wp.is_mempool_enabled(str(device)):
        return "has no CUDA memory pool on it, which physics needs to allocate inside a graph."
    if not wp.is_conditional_graph_supported():
        return f"needs CUDA 12.4 for the solver's loop inside a graph, and found {_driver()}."
    return None


def _driver() -> str:
    version = wp.get_cuda_driver_version()
    return f"a driver for CUDA {version[0]}.{version[1]}" if version else "no driver"


@cache
def _start_warp() -> None:
    wp.config.log_level = wp.LOG_WARNING
    wp.init()
    print(
        "locomanip: the first run on a machine compiles MuJoCo Warp's kernels, which takes a few "
        f"minutes. They are kept in {wp.config.kernel_cache_dir}.",
        file=sys.stderr,
    )

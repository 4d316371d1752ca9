"""From a graph to machine code, which is kept on disk."""

import hashlib
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import torch
from torch.fx import Graph, GraphModule

from locomanip.core.files import replacing

Options = dict[str, object]
OPTIONS: Options = {"cpp.simdlen": 1, "compile_threads": 1}
"""A term's rows are too short for vector instructions, which also take longer to compile."""


def cache_folder() -> Path:
    """It may be deleted at any time."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "locomanip", "compiled")


def kernel(graph: Graph, inputs: Sequence[torch.Tensor], threads: int) -> Callable[[], object]:
    """A callable that runs the graph on these very tensors."""
    options = OPTIONS | {"cpp.threads": threads}
    layouts = [(own.dtype, own.shape, own.stride()) for own in inputs]
    machine = torch.__version__, sorted(torch.cpu.get_capabilities().items())
    key = hashlib.sha256(f"{graph} {layouts} {options} {machine}".encode()).hexdigest()
    path = cache_folder() / f"{key}.pt2"
    if not path.exists():
        _compile(graph, inputs, options, path)
    # `aoti_load_package` makes this same loader, after seconds of imports.
    loader = torch._C._aoti.AOTIModelPackageLoader(str(path), "model", True, 1, -1)
    return partial(loader.run, list(inputs))


def _compile(graph: Graph, inputs: Sequence[torch.Tensor], options: Options, path: Path) -> None:
    from torch._inductor import aoti_compile_and_package, cpp_builder, exc  # noqa: PLC0415

    try:
        cpp_builder.get_cpp_compiler()
    except exc.InvalidCxxCompiler as error:
        raise FileNotFoundError(
            "compile=True needs a C++ compiler. Install g++ (`apt install g++`), or on a Mac run "
            "`xcode-select --install`. The variable CXX can name another."
        ) from error
    _announce(path.parent)
    # Rows of one state array would look like aliases.
    apart = (torch.empty_strided(own.shape, own.stride(), dtype=own.dtype) for own in inputs)
    program = torch.export.export(GraphModule(torch.nn.Module(), graph), tuple(apart))
    with warnings.catch_warnings(), replacing(path) as file:
        warnings.simplefilter("ignore", FutureWarning)  # Of torch's own use of pytrees.
        aoti_compile_and_package(program, package_path=file, inductor_configs=options)


@cache
def _announce(folder: Path) -> None:
    print(
        f"locomanip: compiling terms, which takes minutes. They are kept in {folder}.",
        file=sys.stderr,
    )

"""From a torch module to an ONNX graph that takes any batch size."""

import logging
import warnings

import onnx
import torch


def to_onnx(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], output: str
) -> onnx.ModelProto:
    """`inputs` has an example of each argument, with two rows. Weights keep their names."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    shapes = torch.export.ShapesCollection()
    for example in inputs.values():
        shapes[example] = {0: torch.export.Dim.DYNAMIC}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=[output],
            dynamic_shapes=shapes.dynamic_shapes(module, tuple(inputs.values())),
            opset_version=18,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    del graph.value_info[:]
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]  # Stack traces, with the paths of this machine.
    return model

"""Freeze a stage-2 policy: `python -m locomanip.tasks.touch.freeze POLICY FILE`."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tyro

from locomanip.core.files import replacing
from locomanip.policies import load_policy
from locomanip.tasks.go2.arm_track import FRAMES
from locomanip.tasks.touch.controller import STAGE_1_SIZE

NORMALIZER_EPSILON = 0.01
"""What rsl_rl adds to each standard deviation."""


def freeze(policy: str, path: Path, /) -> None:
    """Write a stage-2 policy's weights, as the manipulation tasks run them, to a new .npz file."""
    loaded = load_policy(policy)
    tensors = onnx.load(loaded.path).graph.initializer
    own = {t.name.removeprefix("actor."): onnx.numpy_helper.to_array(t) for t in tensors}
    mean, std = (own[f"obs_normalizer._{n}"][0, :STAGE_1_SIZE] for n in ("mean", "std"))
    weights: dict[str, Any] = {
        "pooling": own["pooling"],
        "mean": mean.reshape(FRAMES, -1),
        "scale": 1 / (std.reshape(FRAMES, -1) + NORMALIZER_EPSILON),
        "feeling_scale": own["feeling_scale"],
    }
    action_scale = loaded.metadata["training"]["stages"][-1]["settings"]["action_scale"]
    for name in ("estimator", "mlp.legs", "mlp.gains"):
        for layer in range(3):
            scale = action_scale if layer == 2 and name != "estimator" else 1
            for part in ("weight", "bias"):
                values = np.ascontiguousarray(own[f"{name}.{2 * layer}.{part}"].T * scale)
                weights[f"{name.removeprefix('mlp.')}_{part}_{layer}"] = values
    if path.exists():
        raise FileExistsError(f"{path} exists. Choose another name, or delete that file.")
    with replacing(path) as file:
        np.savez(file, version=1, **weights)


if __name__ == "__main__":
    tyro.cli(freeze)

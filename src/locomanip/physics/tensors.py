"""The array operations of worlds that are torch tensors."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from locomanip.physics.base import Array, Physics


class TensorPhysics(Physics):
    """Nothing here reads a mask, so all of it can be recorded once and replayed."""

    xp = torch

    def any(self, mask: Array) -> bool:
        return True

    def put(self, array: Array, mask: Array, value: Array) -> None:
        array[...] = torch.where(mask.reshape((-1,) + (1,) * (array.ndim - 1)), value, array)

    def where(self, mask: Array, function: Callable[..., Array], *arrays: Array) -> Array:
        result = function(*arrays)
        return torch.where(mask.reshape((-1,) + (1,) * (result.ndim - 1)), result, 0.0)

    def asarray(self, values: Any, dtype: Any = None) -> Array:
        values = values.detach() if torch.is_tensor(values) else np.array(values)
        return torch.as_tensor(values, dtype=dtype or self.dtype, device=self.device)

    def copy(self, array: Array) -> Array:
        return array.clone()

    def numpy(self, array: Array) -> np.ndarray:
        return array.cpu().numpy().copy()

"""One group of observations: its layout, noise and mirror."""

import math
from collections.abc import Mapping
from itertools import accumulate

import numpy as np

from locomanip.core import ops
from locomanip.core.slots import Slots, slots_of
from locomanip.core.state import State
from locomanip.core.task import Observation
from locomanip.physics import Array


class Observer:
    """Running `ops` fills `values`, a float32 array of shape (worlds, size)."""

    def __init__(self, state: State, group: str, terms: Mapping[str, Observation]) -> None:
        physics = state.physics
        labels = {name: f"{group} observation {name!r}" for name in terms}
        shapes = {name: _row_shape(state, labels[name], terms[name]) for name in terms}
        sizes = [math.prod(shape) for shape in shapes.values()]
        self.layout = {
            name: slice(end - size, end)
            for name, size, end in zip(terms, sizes, accumulate(sizes), strict=True)
        }
        self.labelled = {labels[name]: span for name, span in self.layout.items()}
        self.values = physics.zeros(sum(sizes), dtype=state.xp.float32)
        self.slots: dict[str, Slots] = {}
        self.ops = []
        for (name, entry), size in zip(terms.items(), sizes, strict=True):
            out = self.values[:, self.layout[name]].reshape(-1, *shapes[name])
            self.ops.append(ops.store(state, labels[name], entry.term, out))
            self.slots[name] = slots_of(entry.term, state, size)
            if (named := len(self.slots[name].names)) != size:
                raise ValueError(f"{labels[name]} has {size} values but {named} slots.")

        self._noise = physics.asarray(np.repeat([entry.noise for entry in terms.values()], sizes))
        self._scale = physics.asarray(np.repeat([entry.scale for entry in terms.values()], sizes))
        if any(entry.noise for entry in terms.values()):
            self.ops.append(ops.call(state, f"{group} noise", self._add_noise))
        if any(entry.scale != 1 for entry in terms.values()):
            self.ops.append(ops.call(state, f"{group} scale", self._rescale))

    def _add_noise(self, state: State) -> None:
        self.values += state.uniform(-1.0, 1.0, len(self._noise)) * self._noise

    def _rescale(self, state: State) -> None:
        self.values *= self._scale


def _row_shape(state: State, label: str, entry: Observation) -> tuple[int, ...]:
    state.enter(label)
    value: Array = entry.term(state)
    if getattr(value, "shape", ())[:1] != (state.num_worlds,):
        raise ValueError(
            f"{label} must return an array with one row per world, of shape "
            f"({state.num_worlds}, ...), not {ops.describe(value)}."
        )
    return tuple(value.shape[1:])

"""One group of observations: its layout, noise, history and mirror."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby

import numpy as np

from locomanip.core.hooks import slots_of
from locomanip.core.loop import ops
from locomanip.core.slots import Slots
from locomanip.core.state import State
from locomanip.core.task import History, Observation
from locomanip.physics import Array, Op


class Observer:
    """Running `ops` fills `values`, a float32 array of shape (worlds, size).

    They may run many times in a step. `aging` runs once, and moves the history on.
    """

    def __init__(
        self,
        state: State,
        group: str,
        terms: Mapping[str, Observation],
        history: Sequence[History] = (),
        shapes: Mapping[str, tuple[int, ...]] | None = None,
    ) -> None:
        """Without the `row_shapes` of another, it calls each term to find them."""
        physics = state.physics
        self._physics = physics
        labels = {name: f"{group} observation {name!r}" for name in terms}
        shapes = shapes or {name: _row_shape(state, labels[name], terms[name]) for name in terms}
        self.row_shapes = shapes
        sizes = {name: math.prod(shape) for name, shape in shapes.items()}
        spans = _side_by_side(sizes)
        self.shapes = {name: shape or (1,) for name, shape in shapes.items()}
        """Of one world's values of each term."""
        self.labelled = {labels[name]: span for name, span in spans.items()}
        """Where each term lies in `newest`, under the name that messages call it by."""
        self.newest = physics.zeros(sum(sizes.values()), dtype=state.xp.float32)
        self.ops, slots = [], {}
        for name, entry in terms.items():
            out = self.newest[:, spans[name]].reshape(-1, *shapes[name])
            self.ops.append(ops.store(state, labels[name], entry.term, out))
            slots[name] = slots_of(entry.term, state, sizes[name])
            if (named := len(slots[name].names)) != sizes[name]:
                raise ValueError(f"{labels[name]} has {sizes[name]} values but {named} slots.")

        _, scales, noises = zip(*terms.values(), strict=True)
        noise, scale = (np.repeat(values, list(sizes.values())) for values in (noises, scales))
        # Neither goes past its last column, since an appended term may be as wide as an image.
        self._noise = physics.asarray(np.trim_zeros(noise, "b"))
        self._scale = physics.asarray(scale[: len(np.trim_zeros(scale != 1, "b"))])
        if any(noises):
            self.ops.append(ops.call(state, f"{group} noise", self._add_noise))
        if any(scale != 1 for scale in scales):
            self.ops.append(ops.call(state, f"{group} scale", self._rescale))

        blocks = _blocks(list(terms), history)
        self.sources = {
            f"{name}[{-age}]" if age else name: name
            for names, frames in blocks
            for age in reversed(range(frames))
            for name in names
        }
        """The term behind each entry of `layout`. `gyro[-1]` is `gyro` as it was a step ago."""
        self.layout = _side_by_side({entry: sizes[name] for entry, name in self.sources.items()})
        self.slots: dict[str, Slots] = {entry: slots[name] for entry, name in self.sources.items()}
        self.values, self.aging = self.newest, []
        if len(self.sources) > len(terms):
            size = sum(sizes[name] for name in self.sources.values())
            self.values = physics.zeros(size, dtype=state.xp.float32)
            self._stacks = [self._views(names, frames, spans) for names, frames in blocks]
            self.ops.append(ops.call(state, f"{group} history", self._stack))
            self.aging.append(Op(f"{group} aging", self._age))

    def _views(self, names: list[str], frames: int, spans: dict[str, slice]) -> tuple[Array, Array]:
        """A block's part of `newest`, and its part of `values` as (worlds, frames, size)."""
        newest = self.newest[:, spans[names[0]].start : spans[names[-1]].stop]
        stop, size = self.layout[names[-1]].stop, newest.shape[1]
        return newest, self.values[:, stop - frames * size : stop].reshape(-1, frames, size)

    def _add_noise(self, state: State) -> None:
        size = len(self._noise)
        self.newest[:, :size] += state.uniform(-1.0, 1.0, size) * self._noise

    def _rescale(self, state: State) -> None:
        self.newest[:, : len(self._scale)] *= self._scale

    def _stack(self, state: State) -> None:
        starting = state.steps == 0
        for newest, stack in self._stacks:
            stack[:, -1] = newest
            if state.any(starting):
                state.put(stack, starting, newest[:, None])

    def _age(self) -> None:
        for _, stack in self._stacks:
            stack[:, :-1] = self._physics.copy(stack[:, 1:])


def _side_by_side(sizes: Mapping[str, int]) -> dict[str, slice]:
    ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
    return {name: slice(end - size, end) for (name, size), end in ends}


def _blocks(names: list[str], history: Sequence[History]) -> list[tuple[list[str], int]]:
    """Runs of neighbouring terms that share a history, each with its number of frames."""
    owners = {name: own for own in history for name in own.terms}
    return [(list(run), own.frames if own else 1) for own, run in groupby(names, owners.get)]


def _row_shape(state: State, label: str, entry: Observation) -> tuple[int, ...]:
    state.enter(label)
    value: Array = entry.term(state)
    if getattr(value, "shape", ())[:1] != (state.num_worlds,):
        raise ValueError(
            f"{label} must return an array with one row per world, of shape "
            f"({state.num_worlds}, ...), not {ops.describe(value)}."
        )
    return tuple(value.shape[1:])

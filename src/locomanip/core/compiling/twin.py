"""A second binding of a task's terms, on tensors that stand for the first one's arrays."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
import torch

from locomanip.core.loop import ops
from locomanip.core.loop.binding import Binding
from locomanip.core.loop.observer import Observer
from locomanip.core.state import State
from locomanip.physics import Array, Physics
from locomanip.physics.tensors import TensorPhysics


class Twin(Binding):
    """It has the real binding's ops, in their order. Running them leaves the real worlds alone.

    An op whose term works only on NumPy's arrays raises when it runs.
    """

    state: "_TwinState"

    def __init__(self, real: Binding) -> None:
        self._real, self._physics = real, _TwinPhysics(real.state.physics)
        super().__init__(real.task, self._physics, real.sensors, privileged=real.privileged)
        self.state.dry_run = None

    def pairs(self) -> Iterator[tuple[torch.Tensor, np.ndarray]]:
        """Each of its tensors that stands for a real array, with that array."""
        yield from self._physics.pairs
        for own, real in zip(self.parts(), self._real.parts(), strict=True):
            yield from _pairs(vars(own), vars(real))

    def _new_state(self, physics: Physics) -> State:
        return _TwinState(self._real.state, physics, self.sensors, self.asked)

    def _new_observer(self, group: str, terms: Any, history: Any) -> Observer:
        return Observer(self.state, group, terms, history, self._real.observers[group].row_shapes)

    def _call_every_term(self) -> None:
        """Resets are not compiled. Their events run here only to give memories their updates."""
        state, real = self.state, self._real.state
        starts = [ops.events(self.task, state, when, state.failed) for when in ("reset", "posed")]
        observed = [observer.ops for observer in self.observers.values()]
        for part in (*observed, *starts, self.observe(), self.begin(), self.scoring.ops):
            for op in part:
                with suppress(Exception):
                    op.run()
        updates = {memory: update for _, memory, update in state.updates}
        twins = {id(memory): state.memory(key) for key, memory in real.memories.items()}
        state.updates = [
            (term, own := twins[id(memory)], updates.get(own, _unsupported))
            for term, memory, _ in real.updates
        ]


class _TwinState(State):
    control_step: int | None = None
    """Which of a step's control steps is being traced. All worlds are at the same one."""

    def __init__(self, real: State, *args: Any) -> None:
        self._real = real
        super().__init__(real.task, *args)

    def memory(self, key: Hashable, *shape: int, update: Any = None, dtype: Any = None) -> Array:
        """Shaped like the real one, even if the term that gives its shape cannot be traced."""
        if key not in self.memories:
            self.memories[key] = torch.tensor(self._real.memories[key])
        return super().memory(key, *self.memories[key].shape[1:], update=update)

    def on_beat(self, seconds: float, ahead: int = 0) -> Array:
        period, step = self.steps_in(seconds), self.control_step
        if step is not None and self.task.control_steps % period == 0 and -step % period > ahead:
            return self._nobody()
        return super().on_beat(seconds, ahead)

    def any(self, mask: Array) -> bool:
        return self.dry_run is not None or mask is not self._nobody()

    def _nobody(self) -> Array:
        return self.constant(_TwinState, lambda: self.physics.zeros(dtype=torch.bool))


def _unsupported(*_: Any) -> NoReturn:
    raise NotImplementedError("Its term works only on NumPy's arrays.")


class _TwinPhysics(TensorPhysics):
    """Only the arrays of a batch."""

    dtype = torch.float64
    device = torch.device("cpu")
    step = reset = forward = arrays = host = _unsupported  # type: ignore[assignment]

    def __init__(self, real: Physics) -> None:
        super().__init__(real.model, real.num_worlds, real.substeps)
        self._real, self.sensordata = real, self.zeros(real.model.nsensordata)
        self.pairs: list[tuple[torch.Tensor, np.ndarray]] = []
        self._twins: dict[str, torch.Tensor] = {}

    def data(self, name: str) -> Array:
        return self._twin(f"data {name}", self._real.data(name))

    def field(self, name: str) -> Array:
        return self._twin(f"field {name}", self._real.field(name))

    def _twin(self, name: str, array: np.ndarray) -> torch.Tensor:
        if name not in self._twins:
            self._twins[name] = torch.from_numpy(array.copy())
            self.pairs.append((self._twins[name], array))
        return self._twins[name]


def _pairs(own: dict[Any, Any], real: dict[Any, Any]) -> Iterator[tuple[torch.Tensor, np.ndarray]]:
    for key, value in own.items():
        match value, real.get(key):
            case dict(), dict() as other:
                yield from _pairs(value, other)
            case torch.Tensor(), np.ndarray() as array if value.shape == array.shape:
                yield value, array

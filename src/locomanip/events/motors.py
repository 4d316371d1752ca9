"""How real motors fall short of their orders."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import mujoco

from locomanip.core import Array, State
from locomanip.core.checks import check_count
from locomanip.sensors.servos import servos, torque_ranges

MAX_DELAY = 10_000
"""In physics steps."""


@dataclass(frozen=True)
class TorqueErrors:
    """Add unsensed torques to each joint, uniform within these shares of its motor's limit."""

    offset: float
    """Drawn once per episode."""
    jitter: float
    """Drawn in every step."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        size = len(state.task.pose)
        offset, share = state.memory(self, size), state.uniform(-self.jitter, self.jitter, size)
        if state.any(starting := state.steps == 0):
            state.put(offset, starting, state.uniform(-self.offset, self.offset, size))
        limits = state.constant(self, lambda: self._limits(state))
        state.data("qfrc_applied")[:, state.joint_dofs] = (offset + share) * limits

    def _limits(self, state: State) -> Array:
        limits = state.xp.amax(abs(torque_ranges(state)), 0)
        pairs = zip(state.task.pose, limits.tolist(), strict=True)
        if unlimited := [joint for joint, limit in pairs if math.isinf(limit)]:
            raise ValueError(
                f"{', '.join(unlimited)} must have a torque limit: a forcerange on the actuator, "
                "or an actuatorfrcrange on the joint."
            )
        return limits


@dataclass(frozen=True)
class ControlDelay:
    """New targets reach the joints 0 to `substeps` physics steps later than the model says.

    Those are the task's own steps, so the delay stays the same under a finer timestep.
    """

    joints: tuple[str, ...]
    substeps: int
    lasting: bool = False
    """Whether a draw lasts for the episode, rather than for a step."""
    when = "step"

    def __post_init__(self) -> None:
        check_count("substeps", self.substeps or 1, MAX_DELAY)
        object.__setattr__(self, "joints", tuple(self.joints))

    def __call__(self, state: State, mask: Array) -> None:
        actuators, nominal = state.constant(self, lambda: self._look_up(state))
        late = state.xp.floor(state.uniform(0.0, self.substeps + 1.0))
        if self.lasting:
            state.put(kept := state.memory(self, 1), state.steps == 0, late)
            late = kept
        # No target is older than the episode.
        late = state.xp.minimum(
            late * state.task.refinement, state.steps[:, None] * state.task.substeps
        )
        # MuJoCo rounds a delay up to whole steps. Half a step less is safe from the clock's error.
        delay = (late - 0.5).clip(0.0, None) * state.model.opt.timestep
        state.field("actuator_delay")[:, actuators] = nominal + delay

    def _look_up(self, state: State) -> tuple[Any, Array]:
        """Also asks for delay lines that are long enough: MuJoCo ignores what they do not hold."""
        model, ids = state.model, [servo.id for servo in servos(state, self.joints)]
        nominal = model.actuator_delay[ids]
        steps = nominal / model.opt.timestep + self.substeps * state.task.refinement
        lengths = {i: math.ceil(own - 1e-9) for i, own in zip(ids, steps, strict=True)}
        if any(model.actuator_history[i, 0] < length for i, length in lengths.items()):
            state.edit_scene(partial(_lengthen, lengths))
        return state.index(ids), state.physics.asarray(nominal)


def _lengthen(lengths: dict[int, int], spec: mujoco.MjSpec) -> None:
    for i, length in lengths.items():
        spec.actuators[i].nsample = max(spec.actuators[i].nsample, length)

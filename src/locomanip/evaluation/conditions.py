"""Conditions that a real robot has and a protocol lacks, as arguments of `gym.make_vec`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import mujoco
import numpy as np

from locomanip.core import Array, Event, State, Task
from locomanip.events import ControlDelay, Every, Push, Shove
from locomanip.robots.actuators import actuators_on


class Condition(NamedTuple):
    """Its unit, and the values that it may take."""

    unit: str
    low: float
    high: float


CONDITIONS = {
    "delay": Condition("s", 0.0, 1.0),
    "kp": Condition("times", 0.01, 100.0),
    "kd": Condition("times", 0.0, 100.0),
    "strength": Condition("times", 0.01, 100.0),
    "payload": Condition("kg", 0.0, 10_000.0),
    "friction": Condition("times", 0.01, 100.0),
    "noise": Condition("times", 0.0, 100.0),
    "pushes": Condition("m/s", 0.0, 100.0),
    "timestep": Condition("s", 1e-5, 1.0),
}
PUSH_SECONDS = 2.0, 4.0


def checked(conditions: Any) -> dict[str, float]:
    """As plain numbers."""
    if not isinstance(conditions, Mapping):
        raise ValueError(f"conditions must be a dict such as {{'kp': 0.8}}, not {conditions!r}.")
    for name, value in conditions.items():
        if name not in CONDITIONS:
            raise ValueError(f"There is no condition {name!r}. Valid: {', '.join(CONDITIONS)}.")
        unit, low, high = CONDITIONS[name]
        if isinstance(value, bool) or not (isinstance(value, Real) and low <= float(value) <= high):
            raise ValueError(f"{name} must be from {low:g} to {high:g} {unit}, not {value!r}.")
    return {name: float(value) for name, value in conditions.items()}


def is_push(event: Event) -> bool:
    """Whether it kicks the base now and then."""
    return isinstance(event, Every) and isinstance(event.event, Push | Shove)


def under(conditions: Mapping[str, float], task: Task, kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """A protocol's arguments, with the conditions on top."""
    kwargs, events = dict(kwargs), dict(kwargs.get("events") or {})
    own = {**task.events, **task.randomization}
    if "delay" in conditions:
        events |= {name: None for name, event in own.items() if isinstance(event, ControlDelay)}
    if (speed := conditions.get("pushes")) is not None:
        events |= {name: None for name, event in own.items() if is_push(event)}
        events["the condition's pushes"] = Every(*PUSH_SECONDS, Push((speed, speed, 0.0)))
    if changes := {n: conditions[n] for n in _Changed.__dataclass_fields__ if n in conditions}:
        events["the condition's model"] = _Changed(**changes)
    if "noise" in conditions:
        kwargs["noise"] = conditions["noise"]
    if conditions.keys() & {"delay", "timestep"}:
        delay, timestep = conditions.get("delay"), conditions.get("timestep")
        kwargs["edit_spec"] = partial(_retime, tuple(task.pose), delay, timestep)
    return kwargs | ({"events": events} if events else {})


@dataclass(frozen=True)
class _Changed:
    """Comes after the task's own draws. The terms and the policy go on assuming nominal values."""

    kp: float = 1.0
    kd: float = 1.0
    strength: float = 1.0
    payload: float = 0.0
    friction: float = 1.0
    when = "model"

    def __call__(self, state: State, mask: Array) -> None:
        model = state.model
        motors = state.constant(self, lambda: _motors(model, tuple(state.task.pose)))
        servos = [i for i in motors if model.actuator_biasprm[i, 1]]
        fixed = [i for i in servos if model.actuator_gaintype[i] != mujoco.mjtGain.mjGAIN_PID]
        joints = [model.joint(name).id for name in state.task.pose]
        for field, rows, columns, factor in (
            ("actuator_gainprm", fixed, [0], self.kp),
            ("actuator_biasprm", servos, [0, 1], self.kp),
            ("actuator_biasprm", motors, [2], self.kd),
            ("actuator_forcerange", motors, [0, 1], self.strength),
            ("jnt_actfrcrange", joints, [0, 1], self.strength),
            ("geom_friction", range(model.ngeom), [0], self.friction),
            ("pair_friction", range(model.npair), [0, 1], self.friction),
        ):
            if factor != 1 and len(rows):
                state.field(field)[np.ix_(mask, rows, columns)] *= factor
        if self.payload:
            state.field("body_mass")[mask, model.body(state.task.root).id] += self.payload


def _motors(model: mujoco.MjModel, joints: tuple[str, ...]) -> list[int]:
    return [i for joint in joints for i in actuators_on(model, joint)]


def _retime(
    joints: tuple[str, ...], delay: float | None, timestep: float | None, spec: mujoco.MjSpec
) -> None:
    step = spec.option.timestep = timestep or spec.option.timestep
    for i in _motors(spec.copy().compile(), joints) if delay else ():
        actuator = spec.actuators[i]
        late = math.ceil((actuator.delay + delay) / step - 1e-6)
        # MuJoCo rounds a delay up to whole steps. Half a step less is safe from the clock's error.
        actuator.nsample, actuator.delay = max(actuator.nsample, late), (late - 0.5) * step

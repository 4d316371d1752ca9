"""Making the model that a task's terms ask for.

A term asks for a sensor by reading it. So the terms are first bound to the bare scene, for a dry
run. What they asked for is added, and they are bound again.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import mujoco

from locomanip.core.dry_run import DryRun
from locomanip.core.loop.binding import Binding
from locomanip.core.loop.snapshots import fingerprint
from locomanip.core.sensor import Sensor
from locomanip.core.task import Task
from locomanip.physics import Physics

Backend = Callable[[mujoco.MjModel], Physics]


class Built(NamedTuple):
    """The finished scene, and the terms bound to its worlds."""

    spec: mujoco.MjSpec
    fingerprint: dict[str, float]
    """Of the model as it was compiled, before any draw or edit."""
    binding: Binding


def build(task: Task, backend: Backend, *, privileged: bool) -> Built:
    """Raises if a term does not fit the task."""
    spec = _bare_scene(task)

    def dry_run() -> DryRun:
        trial = Binding(task, backend(spec.compile()), {}, privileged=privileged)
        trial.release()
        return trial.asked

    asked = dry_run()
    if asked.scene_edits:
        for edit in asked.scene_edits:
            edit(spec)
        asked = dry_run()
    sensors = _add_sensors(spec, asked.sensors)
    model = spec.compile()
    compiled = fingerprint(model)
    binding = Binding(task, backend(model), sensors, privileged=privileged)
    _check_needs(task, binding.asked)
    return Built(spec, compiled, binding)


def _bare_scene(task: Task) -> mujoco.MjSpec:
    spec = task.scene()
    if (root := spec.body(task.root)) and not root.joints:
        spec.compiler.fusestatic = False  # It would merge a fixed base into the world.
    spec.option.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_SENSOR)
    return spec


def _add_sensors(spec: mujoco.MjSpec, sensors: list[Sensor]) -> Mapping[Sensor, int]:
    """Returns the id of the first MuJoCo sensor of each."""
    first = {}
    for sensor in sensors:
        first[sensor] = len(spec.sensors)
        sensor.add_to(spec)
    return first


def _check_needs(task: Task, asked: DryRun) -> None:
    for what, term in asked.needed.items():
        if what not in asked.provided:
            raise ValueError(
                f"{term} needs {what}, which no term sets. "
                f"The events are: {', '.join(task.events) or 'none'}."
            )

"""How a term asks for a MuJoCo sensor."""

import math
from typing import NamedTuple

import mujoco

from locomanip.physics import Array, Physics

FRAME = ("site", "xbody")
"""A name that stands for a frame is a site's, or else a body's."""


class Sensor(NamedTuple):
    """MuJoCo sensors of one kind. Reading them in a term is what adds them to the model.

    Example: `state.read(Sensor("accelerometer", "imu_in_pelvis", types=("site",)))`.
    """

    kind: str
    """The sensor's MJCF tag, such as `framepos`."""
    objects: str | tuple[str, ...]
    """One name reads as (worlds, size); several as (worlds, objects, size)."""
    reference: str | None = None
    types: tuple[str, ...] = FRAME
    """What the objects may be, in order of preference. `xbody` is a body's frame or subtree."""
    reference_types: tuple[str, ...] = FRAME
    size: int = 3
    options: tuple[int, int, int] = (0, 0, 0)
    """MuJoCo's `intprm`."""

    @property
    def names(self) -> tuple[str, ...]:
        """The objects, as a tuple even if there is one."""
        return (self.objects,) if isinstance(self.objects, str) else self.objects

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one world's reading."""
        return (self.size,) if isinstance(self.objects, str) else (len(self.objects), self.size)

    def views(self, physics: Physics, first: int) -> tuple[Array, Array]:
        """The live reading, and that of each substep. `first` is the id that `add_to` began at."""
        model = physics.model
        if (size := model.sensor_dim[first]) != self.size:
            raise ValueError(f"A {self.kind} sensor has size={size}, not {self.size}.")
        start = int(model.sensor_adr[first])
        columns = slice(start, start + len(self.names) * self.size)
        history = physics.history[..., columns]
        history = history.reshape(*history.shape[:2], *self.shape)
        if model.sensor_needstage[first] == mujoco.mjtStage.mjSTAGE_ACC:
            return history[:, -1], history
        return physics.sensordata[:, columns].reshape(-1, *self.shape), history

    def add_to(self, spec: mujoco.MjSpec) -> None:
        """Append one MuJoCo sensor per object."""
        kind = self.kind.replace("jointactuatorfrc", "jointactfrc")  # MuJoCo's enum is shorter.
        for name in self.names:
            if self.types == ("site",) and spec.site(name) is None and spec.body(name):
                _add_site(spec.body(name))  # Inertial sensors need one.
            sensor = spec.add_sensor(
                type=getattr(mujoco.mjtSensor, f"mjSENS_{kind.upper()}"),
                objtype=_type_of(spec, name, self.types),
                objname=name,
                intprm=self.options,
            )
            if self.reference is not None:
                sensor.reftype = _type_of(spec, self.reference, self.reference_types)
                sensor.refname = self.reference


def _add_site(body: mujoco.MjsBody) -> None:
    """In the body's own frame, whatever the model's defaults for sites are."""
    site = body.add_site(name=body.name, group=5, pos=(0, 0, 0), quat=(1, 0, 0, 0))
    site.alt.type, site.fromto[0] = mujoco.mjtOrientation.mjORIENTATION_QUAT, math.nan


def _type_of(spec: mujoco.MjSpec, name: str, types: tuple[str, ...]) -> mujoco.mjtObj:
    elements = {kind: "body" if kind == "xbody" else kind for kind in types}
    for kind, element in elements.items():
        if getattr(spec, element)(name) is not None:
            return getattr(mujoco.mjtObj, f"mjOBJ_{kind.upper()}")
    lists = ("bodies" if element == "body" else f"{element}s" for element in elements.values())
    valid = sorted({item.name for items in lists for item in getattr(spec, items)} - {""})
    raise ValueError(
        f"The scene has no {' or '.join(elements.values())} {name!r}. It has: {', '.join(valid)}."
    )

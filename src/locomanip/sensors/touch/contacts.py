"""What MuJoCo knows of a pad's contacts: how hard each object presses, where, and how it lies."""

import mujoco

from locomanip.core import Array, Sensor, State
from locomanip.sensors.contacts import FORCE, NET, POSITION, TORQUE
from locomanip.sensors.touch.mounting import face_site

LEAST_FORCE = 0.001
"""In N. Below it, a pad reads zero."""


class PadContacts:
    """Reads the last physics substep, with the poses as they were when its forces acted."""

    def __init__(self, model: mujoco.MjModel, pad: str, objects: tuple[str, ...]) -> None:
        site, geoms = model.site(face_site(pad)), ("geom",)
        self.half_size = float(site.size[0]), float(site.size[1])
        self._inward = -float(site.user[0])
        fields = FORCE | TORQUE | POSITION, NET, 1
        self._wrenches = Sensor("contact", objects, pad, geoms, geoms, 9, fields)
        kinds = "framepos", "framexaxis", "frameyaxis", "framezaxis"
        self._frame = [Sensor(kind, site.name) for kind in kinds]
        self._poses = [
            Sensor(kind, site.name, name, reference_types=geoms)
            for name in objects
            for kind in kinds[:3]
        ]

    def __call__(self, state: State) -> Array:
        """(worlds, objects, 12): the normal force, its centre (u, v), and the pad's pose.

        The pose is the origin, u and v in the object's frame.
        """
        xp = state.xp
        wrenches, origin, *vectors = (
            state.read(sensor, substeps=True)[:, -1]
            for sensor in (self._wrenches, *self._frame, *self._poses)
        )
        shape, to_pad = wrenches.shape[:2], xp.stack(vectors[:3], -1)
        rows = xp.concatenate((wrenches.reshape(shape[0], -1, 3), origin[:, None]), 1) @ to_pad
        force, torque, point = rows[:, :-1:3], rows[:, 1::3], rows[:, 2::3] - rows[:, -1:]
        normal = (self._inward * force[..., 2]).clip(0.0, None)
        lever = self._inward / normal.clip(LEAST_FORCE, None)
        along, across = self.half_size
        u = (point[..., 0] - torque[..., 1] * lever).clip(-along, along)
        v = (point[..., 1] + torque[..., 0] * lever).clip(-across, across)
        poses = xp.concatenate(vectors[3:], -1).reshape(*shape, 9)
        return xp.concatenate((normal[..., None], u[..., None], v[..., None], poses), -1)

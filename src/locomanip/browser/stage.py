"""A world of MuJoCo's, mirrored as viser's 3-D scene."""

from typing import Any

import mujoco
import numpy as np
import trimesh
import viser

from locomanip.core.loop import Loop
from locomanip.rendering.views import decorate, under_base

GEOM = mujoco.mjtGeom
LAST_SHOWN_GROUP = 2
_LOOKS = ("geom_size", "geom_pos", "geom_quat", "geom_rgba")


class Stage:
    """The scene slides under the robot, so that the user's camera follows it."""

    def __init__(self, scene: viser.SceneApi, loop: Loop) -> None:
        self._scene, self._loop = scene, loop
        self._world = scene.add_frame("/world", show_axes=False)
        self._bodies: dict[int, Any] = {}
        self._looks: dict[int, list[float]] = {}
        self._extras = mujoco.MjvScene(loop.state.model, maxgeom=100)
        self._shown: list[Any] = []

    def update(self) -> None:
        """Show world 0 as it is now."""
        model, data = self._loop.physics.host(0)
        looks = np.hstack([getattr(model, name) for name in _LOOKS]).tolist()
        for geom in np.flatnonzero(model.geom_group <= LAST_SHOWN_GROUP).tolist():
            if self._looks.get(geom) != looks[geom]:  # An episode may draw new sizes.
                self._looks[geom] = looks[geom]
                self._add(model, geom)
        for body, frame in self._bodies.items():
            frame.position, frame.wxyz = data.xpos[body].copy(), data.xquat[body].copy()
        self._world.position = -under_base(self._loop.state, data)
        self._decorate(data)

    def _add(self, model: mujoco.MjModel, geom: int) -> None:
        body, own = int(model.geom_bodyid[geom]), model.geom(geom)
        if body not in self._bodies:
            self._bodies[body] = self._scene.add_frame(f"/world/{body}", show_axes=False)
        name, place = f"/world/{body}/{geom}", {"position": own.pos, "wxyz": own.quat}
        if own.type == GEOM.mjGEOM_PLANE:
            self._scene.add_grid(
                name, infinite_grid=True, plane_opacity=1.0, fade_distance=25.0, **place
            )
            return
        *colour, opacity = model.mat_rgba[own.matid[0]] if own.matid >= 0 else own.rgba
        mesh = _mesh(model, geom)
        self._scene.add_mesh_simple(
            name,
            np.array(mesh.vertices),
            np.array(mesh.faces),
            color=_bytes(colour),
            opacity=float(opacity) if opacity < 1 else None,
            flat_shading=own.type[0] in (GEOM.mjGEOM_BOX, GEOM.mjGEOM_CYLINDER, GEOM.mjGEOM_MESH),
            **place,
        )

    def _decorate(self, data: mujoco.MjData) -> None:
        """The arrows and balls that a rendered frame has."""
        self._extras.ngeom = 0
        decorate(self._extras, self._loop, data, 0)
        old, self._shown = self._shown, []
        for number, geom in enumerate(self._extras.geoms[: self._extras.ngeom]):
            name, colour, start = f"/world/extra {number}", _bytes(geom.rgba[:3]), geom.pos.copy()
            if geom.type == GEOM.mjGEOM_ARROW:
                ends = np.array([[start, start + geom.mat[:, 2] * geom.size[2] / 2]])
                sizes: Any = {"shaft_radius": 0.012, "head_radius": 0.03, "head_length": 0.06}
                shown: Any = self._scene.add_arrows(name, ends, colour, **sizes)
            else:
                radius = float(geom.size[0])
                shown = self._scene.add_icosphere(name, radius, colour, opacity=0.5, position=start)
            self._shown.append(shown)
        for handle in old[len(self._shown) :]:
            handle.remove()


def _bytes(colour: Any) -> Any:
    return tuple(round(255 * float(share)) for share in colour)


def _mesh(model: mujoco.MjModel, geom: int) -> trimesh.Trimesh:
    """In the geom's own frame."""
    size, asset, make = model.geom_size[geom], model.geom_dataid[geom], trimesh.creation
    match GEOM(model.geom_type[geom]):
        case GEOM.mjGEOM_SPHERE:
            return make.icosphere(2, size[0])
        case GEOM.mjGEOM_ELLIPSOID:
            return make.icosphere(2).apply_scale(size)
        case GEOM.mjGEOM_CAPSULE:
            return make.capsule(2 * size[1], size[0], (16, 16))
        case GEOM.mjGEOM_CYLINDER:
            return make.cylinder(size[0], 2 * size[1])
        case GEOM.mjGEOM_BOX:
            return make.box(2 * size)
        case GEOM.mjGEOM_HFIELD:
            return _height_field(model.hfield(asset))
    points = model.mesh_vert[model.mesh_vertadr[asset] :][: model.mesh_vertnum[asset]]
    faces = model.mesh_face[model.mesh_faceadr[asset] :][: model.mesh_facenum[asset]]
    return trimesh.Trimesh(points, faces, process=False)


def _height_field(field: Any) -> trimesh.Trimesh:
    rows, columns = field.data.shape
    x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    points = np.stack((x, y, field.data), -1).reshape(-1, 3) * field.size[:3]
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    faces = corners + np.array([(0, 1, columns + 1), (0, columns + 1, columns)])
    return trimesh.Trimesh(points, faces.reshape(-1, 3), process=False)

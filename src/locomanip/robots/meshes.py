"""Users' own objects, from STL and OBJ files. Reading them needs the `mesh` extra."""

import io
import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from locomanip.core.extras import require

FORMATS = (".stl", ".obj")
MAX_BYTES = 200_000_000
SMALLEST, LARGEST = 0.001, 3.0
"""A mesh's longest side, in m."""
MAX_NORMALS = 2000
"""The thinnest side is looked for across so many of the hull's largest faces."""


@dataclass(frozen=True)
class Mesh:
    """A mesh file, and the metres that one of its units means."""

    path: str | PathLike[str]
    scale: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", os.fspath(self.path))  # A spec's JSON holds no `Path`.

    def add_to(self, spec: mujoco.MjSpec, name: str) -> None:
        """Add it to the scene's assets, for geoms with `meshname=name`."""
        add_mesh(spec, name, self.load())

    def load(self) -> Any:
        """A `trimesh.Trimesh` in metres, whose faces look outwards."""
        trimesh, path = require("trimesh", extra="mesh"), Path(self.path).expanduser()
        if not 0 < self.scale < np.inf:
            raise ValueError(f"A mesh's scale must be above zero, not {self.scale!r}.")
        if path.suffix.lower() not in FORMATS:
            raise ValueError(f"{path} is not a mesh: its name must end in {' or '.join(FORMATS)}.")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Simplify the mesh.")
        content = io.BytesIO(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        try:
            raw = trimesh.load_mesh(
                content, path.suffix[1:].lower(), process=False, skip_materials=True
            )
        except Exception as error:  # trimesh's parsers raise whatever they run into.
            raise ValueError(
                f"{path} is unreadable as {path.suffix[1:].upper()}: {error}"
            ) from None
        if not len(raw.faces):
            raise ValueError(f"{path} is empty or unreadable: no triangle was found in it.")
        if not np.isfinite(raw.vertices).all():
            raise ValueError(f"{path} is damaged: some of its vertices are not finite.")
        mesh = trimesh.Trimesh(raw.vertices * self.scale, raw.faces)
        self._check_size(path, mesh.extents.max())
        if np.linalg.svd(mesh.vertices - mesh.centroid, compute_uv=False)[-1] < 1e-7:
            raise ValueError(f"{path} is flat. An object needs a volume.")
        face_outwards(mesh)
        return mesh

    def _check_size(self, path: Path, longest: float) -> None:
        if longest > LARGEST:
            raise ValueError(
                f"{path} is {longest:.4g} m long, over the limit of {LARGEST:g} m. If it is in "
                f"millimetres, pass Mesh({str(path)!r}, scale=0.001)."
            )
        if longest < SMALLEST:
            raise ValueError(f"{path} is only {longest:.2g} m long at scale={self.scale:g}.")


def face_outwards(mesh: Any) -> None:
    """trimesh turns only a closed mesh the right way out, and a scan or a cup is open."""
    mesh.fix_normals()
    away = mesh.triangles_center - mesh.centroid
    if not mesh.is_watertight and mesh.area_faces @ (away * mesh.face_normals).sum(1) < 0:
        mesh.faces = np.fliplr(mesh.faces)  # `invert` would keep the normals that were just read.


def thin_axes(mesh: Any) -> np.ndarray:
    """Rows along its sides, the thinnest first and the longest last, however it lies in its file.

    The file's own axes are kept where they do about as well, since a round shape has many.
    """
    hull, bounds = mesh.convex_hull, require("trimesh.bounds", extra="mesh")
    normals = hull.face_normals[np.argsort(-hull.area_faces)[:MAX_NORMALS]]
    across = min(normals, key=lambda normal: np.ptp(hull.vertices @ normal))
    tight = bounds.oriented_bounds(hull, normal=across)[0][:3, :3]
    own, best = (np.sort(np.ptp(hull.vertices @ axes.T, axis=0)) for axes in (np.eye(3), tight))
    axes = np.eye(3) if own[0] < 1.02 * best[0] and own.prod() < 1.04 * best.prod() else tight
    return axes[np.argsort(np.ptp(hull.vertices @ axes.T, axis=0), kind="stable")]


def add_mesh(spec: mujoco.MjSpec, name: str, mesh: Any) -> None:
    """Add a `trimesh.Trimesh`. MuJoCo collides its convex hull, and takes the inertia of that."""
    spec.add_mesh(
        name=name,
        uservert=mesh.vertices.ravel(),
        userface=mesh.faces.ravel(),
        scale=(1, 1, 1),  # Whatever the scene's default is.
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_CONVEX,
    )

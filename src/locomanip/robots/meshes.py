"""Users' own objects, from STL and OBJ files. Reading them needs the `mesh` extra."""

import io
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from locomanip.extras import require

FORMATS = (".stl", ".obj")
MAX_BYTES = 200_000_000
SMALLEST, LARGEST = 0.001, 3.0
"""A mesh's longest side, in m."""


@dataclass(frozen=True)
class Mesh:
    """A mesh file, and the metres that one of its units means."""

    path: str | PathLike[str]
    scale: float = 1.0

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
        mesh.fix_normals()
        return mesh

    def _check_size(self, path: Path, longest: float) -> None:
        if longest > LARGEST:
            raise ValueError(
                f"{path} is {longest:.4g} m long, over the limit of {LARGEST:g} m. If it is in "
                f"millimetres, pass Mesh({str(path)!r}, scale=0.001)."
            )
        if longest < SMALLEST:
            raise ValueError(f"{path} is only {longest:.2g} m long at scale={self.scale:g}.")


def add_mesh(spec: mujoco.MjSpec, name: str, mesh: Any) -> None:
    """Add a `trimesh.Trimesh`. MuJoCo collides its convex hull, and takes the inertia of that."""
    spec.add_mesh(
        name=name,
        uservert=mesh.vertices.ravel(),
        userface=mesh.faces.ravel(),
        scale=(1, 1, 1),  # Whatever the scene's default is.
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_CONVEX,
    )

"""Signed distances to a mesh's own surface, hollows included, from a grid of tangent planes."""

from functools import lru_cache
from typing import Any

import numpy as np

from locomanip.extras import require
from locomanip.physics import Array, Physics

CELLS, FINEST = 128, 0.001
"""Cells along the longest side, unless they would be smaller than this, in m."""
BAND = 0.002
"""Distances matter up to this, in m. All cells further from the surface read alike."""
NEIGHBOURS = 4


class MeshShape:
    """A `Shape` for one of a model's meshes. Building it needs the `mesh` extra."""

    def __init__(self, physics: Physics, mesh: int) -> None:
        model, single = physics.model, physics.xp.float32
        vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
        corner, self._cell, planes = _tangent_planes(vertices.tobytes(), faces.tobytes())
        self._counts = planes.shape[:3]
        self._corner = physics.asarray(corner[:, None], single)
        self._planes = physics.asarray(planes.reshape(-1, 4), single)

    def __call__(self, xp: Any, points: Array, size: Array) -> Array:
        cells = xp.asarray((points - self._corner) / self._cell, dtype=xp.int64)
        row = 0
        for axis, count in enumerate(self._counts):
            row = row * count + cells[:, axis].clip(0, count - 1)
        planes = self._planes[row]
        return sum(planes[..., axis] * points[:, axis] for axis in range(3)) + planes[..., 3]


@lru_cache(maxsize=8)
def _tangent_planes(vertices: bytes, faces: bytes) -> tuple[np.ndarray, float, np.ndarray]:
    """The grid's corner, its cell size, and each cell's (n, c), with distance n·p + c."""
    trimesh, spatial = (require(name, extra="mesh") for name in ("trimesh", "scipy.spatial"))
    arrays = np.frombuffer(vertices, np.float32), np.frombuffer(faces, np.int32)
    mesh = trimesh.Trimesh(*(array.reshape(-1, 3) for array in arrays), validate=True)
    mesh.fix_normals()
    cell = float(max(mesh.extents.max() / CELLS, FINEST))
    band = BAND + cell
    corner = mesh.bounds[0] - band - 2 * cell
    counts = np.ceil((mesh.extents + 2 * band) / cell).astype(int) + 4
    centres = corner + cell * (np.indices(counts).reshape(3, -1).T + 0.5)

    # Samples of the surface point to the triangles near a cell, and the nearest of those decides.
    samples, owners = mesh.sample(int(4 * mesh.area / cell**2) + 100, return_index=True, seed=0)
    apart, nearest = spatial.KDTree(samples).query(centres, NEIGHBOURS, distance_upper_bound=band)
    near = np.isfinite(apart).all(-1)
    triangles, points = owners[nearest[near]], np.repeat(centres[near], NEIGHBOURS, 0)
    feet = trimesh.triangles.closest_point(mesh.triangles[triangles.ravel()], points)
    offsets, normals = (points - feet).reshape(-1, NEIGHBOURS, 3), mesh.face_normals[triangles]
    distances, heights = np.linalg.norm(offsets, axis=-1), (offsets * normals).sum(-1)
    # Of triangles that share the nearest edge, the one that faces the point most tells its side.
    best = np.arange(len(triangles)), (distances - 1e-3 * abs(heights)).argmin(-1)
    signed = np.copysign(distances[best], heights[best])
    slopes = normals[best]
    np.divide(offsets[best], signed[:, None], out=slopes, where=abs(signed[:, None]) > 1e-7)

    planes = np.tile(np.array([0, 0, 0, band], np.float32), (len(centres), 1))
    planes[near] = np.column_stack((slopes, signed - (slopes * centres[near]).sum(-1)))
    return corner, cell, planes.reshape(*counts, 4)

"""Signed distances to a mesh's own surface, hollows included, interpolated on a grid."""

from functools import lru_cache

import numpy as np

from locomanip.core.extras import require
from locomanip.physics import Array, Physics
from locomanip.robots.meshes import face_outwards
from locomanip.sensors.touch.shapes import Grid

CELLS, FINEST = 128, 0.001
"""Cells along the longest side, unless they would be smaller than this, in m."""
BAND = 0.002
"""Distances matter up to this, in m. Further from the surface, all points read alike."""
NEIGHBOURS = 8


class MeshShape:
    """A `Shape` for one of a model's meshes. Building it needs the `mesh` extra."""

    def __init__(self, physics: Physics, mesh: int) -> None:
        model, single = physics.model, physics.xp.float32
        vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
        corner, self._cell, grid = _distance_grid(vertices.tobytes(), faces.tobytes())
        self._strides = tuple(stride // grid.itemsize for stride in grid.strides)
        self._corner = physics.asarray(corner[:, None], single)
        self._last = physics.asarray(np.array(grid.shape)[:, None] - 1.5, single)
        self._distances = physics.asarray(grid.ravel(), single)

    def __call__(self, grid: Grid, size: Array) -> Array:
        xp, points = grid.xp, grid.points()
        places = xp.minimum(((points - self._corner) / self._cell).clip(0.0, None), self._last)
        cells = xp.floor(places)
        shares = places - cells
        first = sum(cells[:, axis] * stride for axis, stride in enumerate(self._strides))
        rows = xp.asarray(first, dtype=xp.int64)

        def blend(axis: int, offset: int) -> Array:
            if axis == 3:
                return self._distances[offset:].take(rows)
            low, high = (blend(axis + 1, offset + side) for side in (0, self._strides[axis]))
            return low + (high - low) * shares[:, axis]

        return blend(0, 0)


@lru_cache(maxsize=8)
def _distance_grid(vertices: bytes, faces: bytes) -> tuple[np.ndarray, float, np.ndarray]:
    """The grid's corner, its spacing, and the distance at each of its nodes."""
    trimesh, spatial = (require(name, extra="mesh") for name in ("trimesh", "scipy.spatial"))
    arrays = np.frombuffer(vertices, np.float32), np.frombuffer(faces, np.int32)
    mesh = trimesh.Trimesh(*(array.reshape(-1, 3) for array in arrays), validate=True)
    face_outwards(mesh)
    cell = float(max(mesh.extents.max() / CELLS, FINEST))
    band = BAND + cell
    corner = mesh.bounds[0] - band - cell
    counts = np.ceil((mesh.extents + 2 * band) / cell).astype(int) + 3
    nodes = corner + cell * np.indices(counts).reshape(3, -1).T

    # Samples of the surface point to the triangles near a node, and the nearest of those decides.
    samples, owners = mesh.sample(int(8 * mesh.area / cell**2) + 100, return_index=True, seed=0)
    samples = np.vstack((samples, mesh.triangles_center))
    owners = np.append(owners, np.arange(len(mesh.faces)))
    apart, nearest = spatial.KDTree(samples).query(nodes, NEIGHBOURS, distance_upper_bound=band)
    near = np.isfinite(apart).all(-1)
    triangles, points = owners[nearest[near]], np.repeat(nodes[near], NEIGHBOURS, 0)
    feet = trimesh.triangles.closest_point(mesh.triangles[triangles.ravel()], points)
    offsets = (points - feet).reshape(-1, NEIGHBOURS, 3)
    distances = np.linalg.norm(offsets, axis=-1)
    heights = (offsets * mesh.face_normals[triangles]).sum(-1)
    # Of triangles that share the nearest edge, the one that faces the node most tells its side.
    best = np.arange(len(triangles)), (distances - 1e-3 * abs(heights)).argmin(-1)
    grid = np.full(len(nodes), band, np.float32)
    grid[near] = np.copysign(distances[best], heights[best])
    return corner, cell, grid.reshape(counts)

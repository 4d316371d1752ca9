"""Making a box of a scene into a pad, and finding what can touch it."""

from itertools import product

import mujoco
import numpy as np

from locomanip.core.names import matching
from locomanip.physics import Physics
from locomanip.sensors.touch.mesh_shape import MeshShape
from locomanip.sensors.touch.shapes import PRIMITIVES, Shape, box

FACES = ("+x", "-x", "+y", "-y", "+z", "-z")
_GEOM = mujoco.mjtGeom


def face_site(geom: str) -> str:
    """The site at the middle of a pad's face. Its x and y are u and v, and its size the pad's.

    Its user values are the sign of the outward normal along its z, and the face's number.
    """
    return f"{geom}_face"


def face_axes(half_size: np.ndarray, face: str) -> np.ndarray:
    """Rows u, v and the outward normal, in the box's frame. u is the face's longer side."""
    normal = "xyz".index(face[1])
    u, v = sorted({0, 1, 2} - {normal}, key=lambda axis: (-half_size[axis], axis))
    return np.eye(3)[[u, v, normal]] * [[1], [1], [int(f"{face[0]}1")]]


def is_mounted(model: mujoco.MjModel, geom: str) -> bool:
    """Whether `mount` has made this geom a pad."""
    return mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_SITE, face_site(geom)) >= 0


def check_face(model: mujoco.MjModel, geom: str, face: str) -> None:
    """A box senses on one face only."""
    if (mounted := FACES[int(model.site(face_site(geom)).user[1])]) != face:
        raise ValueError(f"The pad {geom!r} already senses on its face {mounted}, not on {face}.")


def mount(spec: mujoco.MjSpec, name: str, face: str) -> None:
    """Give the box a site on its face, and let it collide as a mesh of the same shape.

    MuJoCo's routine for a capsule that lies flat on a box now and then drops one of its two
    contacts, which kicks the capsule and throws the centre of pressure to the pad's end. Its
    routine for convex meshes does not, as long as `multiccd` is on.
    """
    if spec.site(face_site(name)) is not None:
        return
    spec.option.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_MULTICCD)
    if (geom := spec.geom(name)) is None:
        names = ", ".join(sorted({other.name for other in spec.geoms} - {""}))
        raise ValueError(f"The scene has no geom {name!r} to make a pad of. It has: {names}.")
    if geom.type != _GEOM.mjGEOM_BOX:
        raise ValueError(f"A pad must be a box, but {name!r} has the type {_kind(geom.type)}.")
    plain = spec.copy()  # Compiled so that the box's pose stays in its own body's frame.
    plain.compiler.fusestatic = plain.compiler.alignfree = False
    built = plain.compile().geom(name)
    u, v, normal = axes = face_axes(built.size, face)
    size, turn, shift = abs(axes) @ built.size, np.zeros(4), np.zeros(3)
    mujoco.mju_mat2Quat(turn, np.column_stack((u, v, np.cross(u, v))).ravel())
    mujoco.mju_mulQuat(turn, built.quat, turn.copy())
    mujoco.mju_rotVecQuat(shift, normal * size[2], built.quat)
    outward = np.cross(u, v) @ normal
    geom.parent.add_site(
        name=face_site(name),
        pos=built.pos + shift,
        quat=turn,
        size=size,
        group=5,
        userdata=[outward, FACES.index(face)],
    )
    corners = np.array(list(product((-1, 1), repeat=3))) * built.size
    spec.add_mesh(name=f"{name}_box", uservert=corners.ravel(), scale=(1, 1, 1))
    geom.type, geom.meshname = _GEOM.mjGEOM_MESH, f"{name}_box"
    if not np.isnan(geom.fromto[0]):
        geom.fromto[0], geom.pos, geom.quat = np.nan, built.pos, built.quat


def name_geoms(spec: mujoco.MjSpec) -> None:
    """Sensors find geoms by name, so give one to those that lack it."""
    for number, geom in enumerate(spec.geoms):
        geom.name = geom.name or f"geom_{number}"


def touchable(model: mujoco.MjModel, pad: str, pattern: str | None) -> list[int]:
    """The geoms that MuJoCo lets collide with the pad, and whose names hold `pattern`."""
    own, ids = model.geom(pad).id, np.arange(model.ngeom)
    types, affinities = model.geom_contype, model.geom_conaffinity
    fits = ((types & affinities[own]) | (affinities & types[own])) != 0
    welds = model.body_weldid[model.geom_bodyid]
    parents = model.body_weldid[model.body_parentid[welds]]
    jointed = ((welds == parents[own]) | (parents == welds[own])) & (welds * welds[own] != 0)
    if model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_FILTERPARENT):
        jointed[:] = False
    pairs = np.column_stack((model.pair_geom1, model.pair_geom2))
    paired = np.isin(ids, pairs[(pairs == own).any(1)])
    found = ids[((fits & ~jointed) | paired) & (welds != welds[own])].tolist()
    if pattern is None:
        return found
    names = [model.geom(geom).name for geom in found]
    return [model.geom(name).id for name in matching(pattern, names, f"geom that can touch {pad}")]


def shape_of(physics: Physics, geom: int) -> Shape:
    """How to measure the distance to this geom."""
    model = physics.model
    kind, name = int(model.geom_type[geom]), model.geom(geom).name
    if kind in PRIMITIVES:
        return PRIMITIVES[kind]
    if kind != int(_GEOM.mjGEOM_MESH):
        raise ValueError(
            f"A pad cannot feel {name!r}, which has the type {_kind(kind)}. "
            "Pass `objects=` to say what the pad should feel."
        )
    if is_mounted(model, name):  # Another pad. MuJoCo sizes a mesh by its bounding box.
        return box
    return MeshShape(physics, model.geom_dataid[geom])


def _kind(kind: int) -> str:
    return _GEOM(kind).name.removeprefix("mjGEOM_").lower()

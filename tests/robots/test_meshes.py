"""Users' meshes: reading the files, and feeling the shapes."""

import re
from functools import partial
from types import SimpleNamespace

import gymnasium as gym
import mujoco
import numpy as np
import pytest
import torch
import trimesh
from gripper import HALF_SIZE, Grip, grid_at
from helpers import GO2, play, started
from scipy.spatial.transform import Rotation

from locomanip import Mesh
from locomanip.observations import Taxels
from locomanip.sensors.touch.mesh_shape import MeshShape
from locomanip.tasks.go2 import holding as go2_holding
from locomanip.tasks.go2.arm_track import LEFT_PAD

BRICK = trimesh.creation.box((0.03, 0.02, 0.05))
BOM = b"\xef\xbb\xbf"


def use_mesh(path, spec):
    Mesh(path).add_to(spec, "mine")
    geom = spec.body("thing").geoms[0]
    geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, "mine"


def gripped(mesh, folder, width, **kwargs):
    mesh.export(path := folder / "thing.stl")
    return Grip(width=width, edit=partial(use_mesh, path), **kwargs)


@pytest.mark.parametrize(
    ("mesh", "geom", "width"),
    [
        (trimesh.creation.icosphere(5, 0.025), 'type="sphere" size="0.025"', 0.05),
        (trimesh.creation.box((0.012, 0.016, 0.05)), 'type="box" size="0.006 0.008 0.025"', 0.016),
    ],
    ids=["sphere", "box"],
)
def test_a_mesh_feels_like_its_primitive(tmp_path, mesh, geom, width):
    pose = {"angles": (60, 90), "centres": (0.005, 0.001)}
    got, wanted = gripped(mesh, tmp_path, width, **pose), Grip(geom, width, **pose)
    # The solver rests a faceted ball on a corner or an edge, which skews its patch a little.
    assert abs(got.squeeze(5).maps - wanted.squeeze(5).maps).sum((2, 3)).max() < 0.2 * 5
    assert got.maps.sum((2, 3)) == pytest.approx(got.finger_forces, rel=0.01)
    assert abs((got.touch - wanted.touch)[..., 2:] * HALF_SIZE).max() < 0.0005


def test_distances_to_a_hollow_mesh_are_right_on_both_backends(tmp_path):
    torus = trimesh.creation.torus(0.02, 0.008, 96, 64)
    model = gripped(torus, tmp_path, 0.016).env.loop.state.model
    points = np.random.default_rng(0).uniform(-0.03, 0.03, (5000, 3))
    truth = np.hypot(np.hypot(*points.T[:2]) - 0.02, points[:, 2]) - 0.008
    turn = Rotation.from_quat(model.geom_quat[2], scalar_first=True)
    local, near = turn.inv().apply(points - model.geom_pos[2]), abs(truth) < 0.0015
    for xp in np, torch:
        physics = SimpleNamespace(
            model=model, xp=xp, asarray=lambda a, t, xp=xp: xp.asarray(a, dtype=t)
        )
        got = np.asarray(MeshShape(physics, model.mesh("mine").id)(grid_at(xp, local), None)[:, 0])
        assert got[near] == pytest.approx(truth[near], abs=1e-4)
        assert (got[truth > 0.002] > 0.0019).all()


def test_a_ring_leaves_its_hole(tmp_path):
    ring = trimesh.creation.annulus(0.005, 0.011, segment=[(0, -0.005, 0), (0, 0.005, 0)])
    forces = gripped(ring, tmp_path, 0.01).squeeze(5).maps[0, 0]
    u, v = np.meshgrid((np.arange(32) - 15.5) * 66 / 32, (np.arange(12) - 5.5) * 25 / 12)
    radius = np.hypot(u, v)
    assert not forces[(radius < 4) | (radius > 12)].any()
    assert (forces[(radius > 5.5) & (radius < 10.5)] > 0.02).all()


def saved(kind, mesh=BRICK):
    content = mesh.export(file_type=kind)
    return content if isinstance(content, bytes) else content.encode()


def inside_out():
    return saved("stl", trimesh.Trimesh(BRICK.vertices, BRICK.faces[:, ::-1]))


FILES = {
    "binary.stl": saved("stl"),
    "UPPER CASE.STL": saved("stl"),
    "solid header.stl": b"solid part".ljust(80) + saved("stl")[80:],
    "inside out.stl": inside_out(),
    "text.stl": saved("stl_ascii"),
    "windows.stl": BOM + saved("stl_ascii").replace(b"\n", b"\r\n"),
    "plain.obj": saved("obj"),
    "windows.obj": BOM + saved("obj").partition(b"\n")[2].replace(b"\n", b"\r\n"),
    "lost material.obj": b"mtllib gone.mtl\nusemtl red\n" + saved("obj"),
    "latin.obj": "# Würfel\n".encode("cp1252") + saved("obj"),
    "textured.obj": b"vt 0 0\n" + re.sub(rb"f (\d) (\d) (\d)", rb"f \1/1 \2/1 \3/1", saved("obj")),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_users_save_it_gives_the_same_mesh(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    mesh = Mesh(tmp_path / name).load()
    assert mesh.volume == pytest.approx(0.03 * 0.02 * 0.05)
    assert mesh.extents == pytest.approx([0.03, 0.02, 0.05])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.stl", b"", "empty"),
        ("a.obj", b"v 0 0 0\nv 0 1 0\n", "empty"),
        ("a.stl", saved("stl")[:300], "unreadable"),
        ("a.stl", np.random.default_rng(0).bytes(999), "unreadable"),
        ("a.obj", b"v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 9\n", "unreadable"),
        ("a.obj", b"v 0 0 0\nv 0 .1 0\nv nan 0 0\nf 1 2 3\n", "not finite"),
        ("a.obj", b"v 0 0 0\nv 0 .1 0\nv .1 0 0\nf 1 2 3\n", "flat"),
        ("a.stl", saved("stl", BRICK.copy().apply_scale(1000)), r"millimetres.*scale=0\.001"),
        ("a.stl", saved("stl", BRICK.copy().apply_scale(0.001)), "only 5e-05 m long"),
        ("a.stl", saved("stl", BRICK.copy().apply_scale(5)), "0.1 m thick, but the gripper opens"),
        ("a.step", saved("stl"), "must end in .stl or .obj"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        gym.make(GO2, holding=name)


def test_a_missing_file_is_named():
    with pytest.raises(FileNotFoundError, match=r"gone\.stl"):
        gym.make(GO2, holding="gone.stl")


def test_the_go2_holds_a_mesh_that_was_drawn_in_millimetres_and_off_centre(tmp_path):
    BRICK.copy().apply_scale(1000).apply_translation((500, 0, 90)).export(tmp_path / "brick.obj")
    mesh, seen = Mesh(tmp_path / "brick.obj", scale=0.001), {"pad": Taxels(LEFT_PAD)}
    env = started(GO2, holding=mesh, observations=seen, noise=0.0, randomize=False)
    forces = play(env, np.zeros((50, 12)))[-1][0][env.layout["actor"]["pad"]]
    assert forces.sum() == pytest.approx(5, rel=0.2)
    assert forces.reshape(12, 32).any(0).sum() * 66 / 32 == pytest.approx(30, abs=3)
    assert np.linalg.norm(env.data.body("held").xpos - env.data.site("gripper").xpos) < 0.002


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "mesh",
    [
        trimesh.creation.box((0.14, 0.11, 0.025)),
        trimesh.creation.cylinder(0.03, 0.01),
        trimesh.creation.icosphere(3).apply_scale((0.05, 0.012, 0.03)),
    ],
    ids=["slab", "disc", "pebble"],
)
def test_a_mesh_is_gripped_across_its_thinnest_side_however_it_lies_in_its_file(mesh, seed):
    turn = Rotation.from_euler("z", 0.5) if seed == 0 else Rotation.random(rng=seed)
    trimesh.Trimesh(turn.apply(mesh.vertices), mesh.faces).export("askew.stl")
    held, width = go2_holding._gripped(Mesh("askew.stl"))
    assert held.extents[[1, 0, 2]] == pytest.approx(np.sort(mesh.extents), rel=0.04)
    assert width == pytest.approx(mesh.extents.min(), rel=0.04)


def test_an_open_mesh_faces_outwards_whichever_way_it_was_wound():
    cup = trimesh.creation.cylinder(0.008, 0.05)
    cup.update_faces(cup.face_normals[:, 2] < 0.9)
    for _ in range(2):
        cup.export("cup.stl")
        mesh = Mesh("cup.stl").load()
        assert ((mesh.triangles_center * mesh.face_normals).sum(1) > 0).all()
        cup.faces = np.fliplr(cup.faces)

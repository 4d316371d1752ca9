"""`skin=`, with stand-ins for Unitree's files."""

import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import pytest
import trimesh
from helpers import CHIP, GO2, SEATED, STAND, actions, assert_same, play, started

import locomanip


def meshes(env_id, folder):
    """A large box for each part, which would fell the robot if it had mass or touched anything."""
    folder.mkdir(parents=True)
    for part in locomanip.task_of(env_id).options["skin"].parts:
        trimesh.creation.box((0.3, 0.3, 0.5)).export(folder / part.file)
    return folder


def test_a_skin_changes_nothing_but_the_look(env_id):
    small = {"render_mode": "rgb_array", "render_size": (64, 48), "privileged": True}
    pair = started(env_id, **small), started(env_id, skin=meshes(env_id, Path("m")), **small)
    assert_same(*(play(env, actions(env, 10)) for env in pair))
    assert_same(*(env.data.qpos for env in pair))
    if env_id in (SEATED, STAND, CHIP):
        assert (pair[0].render() != pair[1].render()).mean() > 0.02


def test_a_batch_takes_the_folder_above_and_any_case_and_copies_from_elsewhere(monkeypatch):
    for path in meshes(SEATED, Path("g1 é/meshes")).iterdir():
        path.rename(path.with_suffix(".stl"))
    envs = started(SEATED, 2, skin="g1 é")
    monkeypatch.chdir("g1 é")
    assert pickle.loads(pickle.dumps(envs)).loop.state.model.mesh("head_link.STL").facenum == 12


def test_true_asks_the_packages(monkeypatch, tmp_path):
    meshes(GO2, tmp_path / "unitree_go2/assets")
    monkeypatch.setenv("MENAGERIE_ROOT", str(tmp_path))
    assert started(GO2, skin=True).model.mesh("foot.obj").facenum == 12
    package = SimpleNamespace(PACKAGE_PATH=meshes(STAND, tmp_path / "h1_2/meshes").parent)
    monkeypatch.setitem(sys.modules, "robot_descriptions.h1_2_description", package)
    assert started(STAND, skin=True).model.mesh("pelvis.STL").facenum == 12


def test_a_wrong_folder_is_named():
    with pytest.raises(FileNotFoundError, match="nowhere is no folder"):
        gym.make(SEATED, skin="nowhere")
    with pytest.raises(FileNotFoundError, match=r"go2 lacks 35 of this robot's meshes: head_link"):
        gym.make(SEATED, skin=meshes(GO2, Path("go2")))
    with pytest.raises(ValueError, match="folder of meshes, or True, not 3"):
        gym.make(SEATED, skin=3)
    (meshes(SEATED, Path("g1")) / "pelvis.STL").write_text("version https://git-lfs")
    with pytest.raises(ValueError, match=r"pelvis\.STL"):
        gym.make(SEATED, skin="g1")

"""`locomanip export`."""

import tempfile
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import gymnasium as gym
import mujoco

from locomanip.cli.tasks import refuse_to_replace
from locomanip.core.files import naming, replacing
from locomanip.core.registry import spec_of, task_of

_MODEL = "model.xml"
"""What MuJoCo calls the scene in its archives."""


def export(env_id: str, path: Path, /, *, force: bool = False) -> None:
    """Write a task's scene as MJCF, with its sensors and a keyframe named start.

    Args:
        env_id: The task.
        path: The XML file to write. Mesh and texture files go into NAME_assets, beside it.
        force: Replace them if they exist.
    """
    refuse_to_replace(path, force=force)
    spec, folder = _started_scene(env_id), path.with_name(f"{path.stem}_assets")
    with tempfile.TemporaryDirectory() as scratch:
        packed = str(Path(scratch, "scene.mjz"))
        spec.encode(packed, spec.compile())  # It gathers the assets.
        with zipfile.ZipFile(packed) as archive:
            text = archive.read(_MODEL)
            if assets := sorted(set(archive.namelist()) - {_MODEL}):
                refuse_to_replace(folder, force=force)
                with naming(folder):
                    archive.extractall(folder, assets)
                text = _looking_in(folder.name, text)
    with replacing(path) as file:
        file.write(text)
    print(f"Wrote {path}" + f" and {folder}" * bool(assets))


def _started_scene(env_id: str) -> mujoco.MjSpec:
    task = task_of(env_id)
    joints: Any = {"control": "joints"} if task.controller and "control" in task.options else {}
    env: Any = gym.make(spec_of(env_id), randomize=False, **joints).unwrapped
    env.reset(seed=0)
    env.loop.task.action(env.loop.state)  # It sets `ctrl`.
    spec, data = env.loop.spec, env.data
    spec.copy_back(env.model)  # An episode may have drawn sizes, such as a fruit's.
    if own := spec.key("start"):
        spec.delete(own)
    fixtures = {"mpos": data.mocap_pos.ravel(), "mquat": data.mocap_quat.ravel()}
    spec.add_key(name="start", qpos=data.qpos, act=data.act, ctrl=data.ctrl, **fixtures)
    return spec


def _looking_in(folder: str, text: bytes) -> bytes:
    """The same MJCF, with its assets' paths under this folder."""
    root = ElementTree.fromstring(text)
    for compiler in root.findall("compiler") or [ElementTree.SubElement(root, "compiler")]:
        for kind in ("meshdir", "texturedir"):
            compiler.set(kind, f"{folder}/{compiler.get(kind, '')}")
    return ElementTree.tostring(root, "utf-8")

"""Unitree's meshes in place of our plain shapes. They have no mass, and touch nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import mujoco

from locomanip.core import Task
from locomanip.core.extras import require
from locomanip.robots import g1, go2_d1, h1_2, humanoid

SHOWN, HIDDEN = 2, 3
"""Groups of geoms."""
LIGHT, DARK, WHITE = (0.7, 0.72, 0.76, 1.0), (0.13, 0.13, 0.15, 1.0), (1.0, 1.0, 1.0, 1.0)


class Part(NamedTuple):
    """A mesh file's name, and how it sits on a body."""

    body: str
    file: str
    colour: tuple[float, ...]
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    orientation: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Skin:
    """A task's option `skin`: a folder that holds the parts' files, or True to download them."""

    parts: tuple[Part, ...]
    download: Callable[[], Path]

    def __call__(self, task: Task, source: object) -> Task:
        if source is None or source is False:
            return task
        if source is not True and not isinstance(source, str | PathLike):
            raise ValueError(f"skin must be a folder of meshes, or True, not {source!r}.")
        files = self._find(self.download() if source is True else Path(source).expanduser())
        return replace(task, scene=partial(self._dressed, task.scene, files))

    def _find(self, folder: Path) -> dict[str, Path]:
        if not folder.is_dir():
            raise FileNotFoundError(f"skin must be a folder of meshes, but {folder} is no folder.")
        places = folder, folder / "meshes", folder / "assets"
        found = {path.name.lower(): path.resolve() for own in places for path in own.glob("*")}
        if missing := sorted({p.file for p in self.parts if p.file.lower() not in found}):
            raise FileNotFoundError(
                f"{folder} lacks {len(missing)} of this robot's meshes: {', '.join(missing[:6])}"
                f"{', ...' * (len(missing) > 6)}"
            )
        return {part.file: found[part.file.lower()] for part in self.parts}

    def _dressed(self, scene: Callable[[], mujoco.MjSpec], files: dict[str, Path]) -> mujoco.MjSpec:
        spec, shell = scene(), mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        for name, path in files.items():
            spec.add_mesh(name=name, file=str(path), inertia=shell)
        for geom in (geom for part in self.parts for geom in spec.body(part.body).geoms):
            geom.group = HIDDEN
        for part in self.parts:
            spec.body(part.body).add_geom(
                default=spec.default,
                type=mujoco.mjtGeom.mjGEOM_MESH,
                meshname=part.file,
                pos=part.position,
                quat=part.orientation,
                rgba=part.colour,
                group=SHOWN,
                contype=0,
                conaffinity=0,
                mass=0,
            )
        return spec


def _links(joints: tuple[str, ...]) -> list[str]:
    return [joint.replace("_joint", "_link").replace("waist_pitch", "torso") for joint in joints]


def _g1() -> Iterator[Part]:
    yield Part(g1.ROBOT.base, "pelvis.STL", DARK)
    yield Part(g1.ROBOT.base, "pelvis_contour_link.STL", LIGHT)
    for link in _links(g1.ROBOT.joints):
        revision = "_rev_1_0" if link.startswith(("waist", "torso")) else ""
        dark = "hip_pitch" in link or "ankle_roll" in link
        yield Part(link, f"{link}{revision}.STL", DARK if dark else LIGHT)
    for name in "head", "logo":
        yield Part(g1.TORSO, f"{name}_link.STL", DARK, (0.0039635, 0.0, -0.044))
    for side, y in zip(humanoid.SIDES, (0.003, -0.003), strict=True):
        yield Part(f"{side}_wrist_yaw_link", f"{side}_rubber_hand.STL", LIGHT, (0.0415, y, 0.0))


def _h1_2() -> Iterator[Part]:
    """The last links keep our shapes, since Unitree's end where a hand would be fitted."""
    for link in h1_2.ROBOT.base, *_links(h1_2.ROBOT.joints):
        if "wrist_yaw" not in link:
            yield Part(link, f"{link}.STL", DARK)
    yield Part(h1_2.TORSO, "logo_link.STL", WHITE)


def _go2() -> Iterator[Part]:
    """The arm keeps our shapes."""
    for number, colour in enumerate((DARK, DARK, DARK, WHITE, LIGHT)):
        yield Part(go2_d1.ROBOT.base, f"base_{number}.obj", colour)
    turns = {"FL": (1, 0, 0, 0), "FR": (0, 1, 0, 0), "RL": (0, 0, 1, 0), "RR": (0, 0, 0, 1)}
    for corner, turn in turns.items():
        mirror = "_mirror" if corner.endswith("R") else ""
        for number, (upper, lower) in enumerate(((WHITE, LIGHT), (LIGHT, DARK))):
            yield Part(f"{corner}_hip", f"hip_{number}.obj", upper, orientation=turn)
            yield Part(f"{corner}_thigh", f"thigh{mirror}_{number}.obj", upper)
            yield Part(f"{corner}_calf", f"calf{mirror}_{number}.obj", lower)
        yield Part(f"{corner}_calf", "foot.obj", DARK, (0.0, 0.0, -0.213))


def _from_menagerie(name: str) -> Path:
    return Path(require("mujoco_menagerie", extra="skins").get(name).path())


def _from_descriptions(name: str) -> Path:
    return Path(require(f"robot_descriptions.{name}", extra="skins").PACKAGE_PATH)


G1 = Skin(tuple(_g1()), partial(_from_menagerie, "unitree_g1"))
H1_2 = Skin(tuple(_h1_2()), partial(_from_descriptions, "h1_2_description"))
GO2 = Skin(tuple(_go2()), partial(_from_menagerie, "unitree_go2"))

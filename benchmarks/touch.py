"""The Go2's pads: how true they read, how well the grip holds, and what touch costs.

Usage: `python benchmarks/touch.py`. It needs the `mesh` extra.
"""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
import trimesh

import locomanip
from locomanip import sensors
from locomanip.core import Array, Sensor, State
from locomanip.core.tables import markdown_table
from locomanip.maths import length, rotate
from locomanip.observations import Taxels, Touch
from locomanip.robots import go2_d1
from locomanip.sensors.joints import free_qpos
from locomanip.tasks.go2.arm_track import PADS
from locomanip.tasks.go2.holding import HELD, MARKER_LENGTH, MARKER_RADIUS, PAD_HALF_SIZE

ENV_ID = "Go2ArmTrack-v0"
SEEN = {"touch": Touch(PADS[0]), **{pad.geom: Taxels(pad) for pad in PADS}}
STILL = (0.0, 0.0, 0.0)


def any_angle(state: State, mask: Array) -> None:
    """Turn the marker in the grip, and move it 10 to 20 mm clear of the palm, and up or down."""
    qpos, half = free_qpos(state, HELD), state.uniform(0.0, np.pi / 2)
    shift = state.uniform(np.array([0.01, 0.0, -0.004]), np.array([0.02, 0.0, 0.004]), 3)
    w, x, y, z = qpos[:, 3:].T
    turned = np.cos(half) * qpos[:, 3:] + np.sin(half) * np.stack((-y, -z, w, x), -1)
    state.put(qpos, mask, np.hstack((qpos[:, :3] + rotate(np, qpos[:, 3:], shift), turned)))


any_angle.when = "posed"  # type: ignore[attr-defined]


def marker_pose(state: State) -> Array:
    """The marker's centre and axis, in the gripper's frame."""
    kinds = "framepos", "framezaxis"
    return np.hstack([state.read(Sensor(kind, HELD, go2_d1.GRIPPER, ("geom",))) for kind in kinds])


def plain_boxes(spec: mujoco.MjSpec) -> None:
    """Collide the pads as MuJoCo's own boxes."""
    for pad in PADS:
        spec.geom(pad.geom).type, spec.geom(pad.geom).meshname = mujoco.mjtGeom.mjGEOM_BOX, ""


def played(steps: int, worlds: int, **kwargs: Any) -> Iterator[tuple[Any, np.ndarray]]:
    """The env and its critic's observation after each step of the reference policy."""
    envs: Any = gym.make_vec(ENV_ID, worlds, holding="marker", privileged=True, **kwargs)
    policy, (observation, _) = locomanip.load_policy(ENV_ID), envs.reset(seed=0)
    for _ in range(steps):
        observation = envs.step(policy(observation))[0]
        yield envs, observation["critic"]


def accuracy(newtons: float, **kwargs: Any) -> dict[str, str]:
    """Mean and worst errors of the left pad over 400 poses, once the arm has come to rest."""
    *_, (envs, seen) = played(
        200,
        400,
        randomize=False,
        command={
            "velocity": STILL,
            "gripper": (0.45, 0, 0.65),
            "width": 2 * MARKER_RADIUS - newtons / 1000,
        },
        critic_observations={"touch": Touch(PADS[0]), "marker": marker_pose},
        events={"turn": any_angle},
        **kwargs,
    )
    touch, marker = (seen[:, envs.layout["critic"][name]] for name in ("touch", "marker"))
    centre, axis = marker[:, 0:3:2], marker[:, 3::2]
    along = np.linspace(-1, 1, 4001) * (MARKER_LENGTH / 2 - MARKER_RADIUS)
    points = centre + along[:, None, None] * axis
    over = (abs(points) <= PAD_HALF_SIZE).all(-1, keepdims=True)
    shift = 1000 * length(touch[:, 2:] * PAD_HALF_SIZE - (points * over).sum(0) / over.sum(0))
    angle = np.degrees(np.arctan2(axis[:, 1], axis[:, 0]))
    turn, near = abs((180 * touch[:, 1] - angle + 90) % 180 - 90), abs(axis[:, 1]) < np.sin(0.7)
    errors = {"angle, °": turn, "centre, mm": shift, "centre near the finger axis": shift[near]}
    cells = {name: f"{values.mean():.2f} / {values.max():.2f}" for name, values in errors.items()}
    return cells | {"active taxels": f"{96 * touch[:, 0].mean():.0f}"}


def creep(integrator: str, command: Any) -> float:
    """The median distance in mm that the marker moves in the grip in 10 s."""

    def edit(spec: mujoco.MjSpec) -> None:
        spec.option.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{integrator.upper()}")

    place = {"place": partial(sensors.position, frames=HELD, reference=go2_d1.GRIPPER)}
    *_, (envs, seen) = played(499, 50, command=command, critic_observations=place, edit_spec=edit)
    return 1000 * float(np.median(length(seen[:, envs.layout["critic"]["place"]])))


def cost(holding: Any, worlds: int) -> dict[str, Any]:
    """Two envs take the same steps in turn. One observes both pads' maps and a descriptor."""
    pair = [gym.make_vec(ENV_ID, worlds, holding=holding, observations=seen) for seen in ({}, SEEN)]
    policy, times = locomanip.load_policy(ENV_ID), np.zeros((min(450, 200_000 // worlds), 2))
    observation = [envs.reset(seed=0)[0] for envs in pair][0]  # noqa: RUF015
    for row in times:
        action = policy(observation)
        for i in (1, 0):
            start = time.perf_counter()
            observation = pair[i].step(action)[0]
            row[i] = time.perf_counter() - start
    without, with_touch = 1000 * times[5:].mean(0)
    added = f"{with_touch / without - 1:.0%}"
    return {"worlds": worlds, "ms without": without, "ms with": with_touch, "added": added}


def main() -> None:
    """Print the three tables."""
    settings = [(f"{n} N", n, {"noise": 0.0}) for n in (2, 5, 15)] + [
        ("5 N, noisy", 5, {}),
        ("5 N, plain boxes", 5, {"noise": 0.0, "edit_spec": plain_boxes}),
    ]
    grips = [{"grip": name} | accuracy(newtons, **kwargs) for name, newtons, kwargs in settings]
    creeps = [
        {"integrator": name, "standing": creep(name, STILL), "walking": creep(name, None)}
        for name in ("Euler", "implicitfast")
    ]
    with tempfile.TemporaryDirectory() as folder:
        trimesh.creation.capsule(0.05, 0.012).export(path := Path(folder) / "capsule.stl")
        costs = [
            {"holding": name} | cost(thing, worlds)
            for name, thing in (("marker", "marker"), ("a mesh", path))
            for worlds in (1, 256, 2048)
        ]
    print("\n\n".join(markdown_table(rows, digits=1) for rows in (grips, creeps, costs)))


if __name__ == "__main__":
    main()

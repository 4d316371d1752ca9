"""Where a gripper is to be, and how far open.

A pose is (x, y, z, roll, pitch, yaw), in m and rad, in the stance frame. That frame lies on the
ground under the base and turns with its yaw alone, so that leaning brings a low goal nearer.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from locomanip import sensors
from locomanip.core import Array, Slots, State
from locomanip.maths import from_euler, pointing, rotation_between, stacked, turn
from locomanip.sensors.ground import floor_height, ground_level, heading

GRIPPER, WIDTH = "gripper", "width"
"""The names under which tasks hold these commands."""
PREVIEW = 0.1
"""The gripper command is a pose, and then the pose that is due this many seconds later."""
MAX_DISTANCE = 10.0
"""Of a held goal, in m along any axis."""
TOURS, STOPS, PATH_SAMPLES, MAX_TRIES = 2048, 4, 10, 200
_POSE = Slots(("x", "y", "z", "roll", "pitch", "yaw"), (1, -1, 1, -1, 1, -1))
POSE_AND_PREVIEW = _POSE + _POSE.per(("next",))
WIDTH_SLOTS = Slots(("width",), (1,))


def goals_in_world(state: State) -> tuple[Array, Array]:
    """The commanded pose and its preview, as points and as Euler angles: (worlds, 2, 3) each."""
    xp, poses = state.xp, state.commands[GRIPPER].reshape(-1, 2, 6)
    yaw, base = heading(state)[:, None], sensors.position(state, state.task.root)
    origin = xp.hstack((base[:, :2], ground_level(state)[:, None] + floor_height(state)))
    points = origin[:, None] + turn(xp, yaw, poses[..., :3])
    return points, poses[..., 3:] + yaw[..., None] * state.array((0.0, 0.0, 1.0))


def goal_point(state: State) -> Array:
    """(worlds, 3): where the gripper is to be, in the world."""
    return goals_in_world(state)[0][:, 0]


def goal_errors(state: State, gripper: str) -> Array:
    """(worlds, 2, 6): the shift and the rotation vector from a frame to both, in world axes."""
    xp, (points, angles) = state.xp, goals_in_world(state)
    turned = sensors.orientation(state, gripper)[:, None]
    shift = points - sensors.position(state, gripper)[:, None]
    return xp.concatenate((shift, rotation_between(xp, turned, from_euler(xp, angles))), -1)


@dataclass(frozen=True)
class GripperWaypoints:
    """Rest at a waypoint, then glide to the next, along a straight line in spherical coordinates.

    Waypoints come in tours that start and end at `home`. A pool of tours is drawn once, keeping
    only those whose every path is `allowed`.
    """

    allowed: Callable[[np.ndarray], np.ndarray]
    """From poses of shape (..., 6) to whether each is clear of the robot and within reach."""
    _: KW_ONLY
    centre: tuple[float, float, float] = (0.03, 0.0, 0.37)
    distance: tuple[float, float] = (0.3, 0.65)
    elevation: tuple[float, float] = (-0.6, 1.05)
    azimuth: float = 1.5
    twist: float = 0.5
    """The gripper points away from the centre, give or take this on each Euler angle."""
    home: tuple[float, ...] = (0.5, 0.8, 0.0, 0.0, 0.5, 0.0)
    """Distance, elevation, azimuth and the three twists."""
    rest: tuple[float, float] = (0.5, 2.0)
    glide: tuple[float, float] = (3.0, 4.5)
    """In s."""

    def __call__(self, state: State) -> Array:
        xp, plan = state.xp, state.memory((GripperWaypoints, state.term), 4)
        first, sets_off, arrives, count = plan.T  # The first waypoint's row, then steps.
        if state.any(due := state.steps >= arrives):
            tour = xp.floor(state.uniform(0.0, TOURS)[:, 0]) * (STOPS + 1)
            leaves = state.steps + xp.round(state.uniform(*self.rest)[:, 0] / state.dt)
            ends = leaves + xp.round(state.uniform(*self.glide)[:, 0] / state.dt).clip(1, None)
            row = xp.where(count % STOPS == 0, tour, first + 1)
            state.put(plan, due, stacked(xp, row, leaves, ends, count + 1))
        pool = state.constant(self, lambda: state.physics.asarray(_tours(self).reshape(-1, 6)))
        rows = xp.asarray(first, dtype=xp.int64)
        start, end = pool[rows][:, None], pool[rows + 1][:, None]
        steps = (state.steps - sets_off)[:, None] + state.array((0.0, PREVIEW / state.dt))
        share = (steps / (arrives - sets_off)[:, None]).clip(0.0, 1.0)
        return self.poses(xp, start + (end - start) * share[..., None]).reshape(-1, 12)

    def poses(self, xp: Any, waypoints: Array) -> Array:
        """From spherical coordinates and twists to poses."""
        distance, elevation, azimuth = (waypoints[..., i] for i in range(3))
        ray = stacked(xp, 0 * distance, -elevation, azimuth)
        point = distance[..., None] * pointing(xp, ray)
        for i, offset in enumerate(self.centre):
            point[..., i] += offset
        return xp.concatenate((point, ray + waypoints[..., 3:]), -1)

    def slots(self, state: State) -> Slots:
        """The pose, and its preview."""
        return POSE_AND_PREVIEW

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """Of a pose with no preview. They take in more than the arm can reach."""
        place = {"x": (-0.2, 0.9), "y": (-0.7, 0.7), "z": (0.0, 1.1)}
        return place | dict.fromkeys(_POSE.names[3:], (-2.0, 2.0))

    def parse(self, state: State, value: Any) -> Any:
        """A pose alone is one that stays. A point alone is for a level gripper facing ahead."""
        with suppress(TypeError, ValueError, IndexError):  # These get the usual message.
            xp, rows = state.xp, state.physics.asarray(value)
            rows = xp.concatenate((rows, 0 * rows), -1) if rows.shape[-1] == 3 else rows
            return xp.concatenate((rows, rows), -1) if rows.shape[-1] == 6 else rows
        return value

    def check(self, state: State, rows: np.ndarray) -> None:
        """Refuse what is plainly not in metres."""
        if (largest := abs(rows.reshape(-1, 6)[:, :3]).max()) > MAX_DISTANCE:
            raise ValueError(
                f"A gripper goal {largest:g} m away is over the limit of {MAX_DISTANCE:g} m."
            )


@lru_cache(maxsize=8)
def _tours(command: GripperWaypoints) -> np.ndarray:
    """(tours, stops + 1, 6), the same in every process."""
    random = np.random.default_rng(0)
    around = (command.azimuth, *[command.twist] * 3)
    low, high = np.transpose([command.distance, command.elevation, *((-a, a) for a in around)])
    shares = np.linspace(0.0, 1.0, PATH_SAMPLES + 1)[1:, None, None]
    tours = np.tile(command.home, (TOURS, STOPS + 1, 1))
    for stop in range(1, STOPS):
        left = np.arange(TOURS)
        for _ in range(MAX_TRIES):
            tours[left, stop] = random.uniform(low, high, (len(left), 6))
            fine = left[command.allowed(command.poses(np, tours[left, stop]))]
            for leg in (stop, STOPS) if stop == STOPS - 1 else (stop,):
                start, end = tours[fine, leg - 1], tours[fine, leg]
                path = command.poses(np, start + (end - start) * shares)
                fine = fine[command.allowed(path).all(0)]
            if not len(left := np.setdiff1d(left, fine, assume_unique=True)):
                break
        if len(left) > TOURS / 2:
            raise ValueError(f"Hardly any path between these waypoints is allowed: {command}.")
        tours[left] = tours[np.setdiff1d(np.arange(TOURS), left)[: len(left)]]  # Dead ends.
    return tours


@dataclass(frozen=True)
class GripperWidth:
    """The gap between the pads, in m. Asking for less than what they hold squeezes it."""

    width: float
    limits: tuple[float, float]

    def __call__(self, state: State) -> Array:
        return state.physics.zeros(1) + self.width

    def slots(self, state: State) -> Slots:
        """One value."""
        return WIDTH_SLOTS

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """Its `limits`."""
        return {WIDTH: self.limits}

    def parse(self, state: State, value: Any) -> Any:
        """A plain number will do."""
        return [value] if np.isscalar(value) else value

    def check(self, state: State, rows: np.ndarray) -> None:
        """Refuse what the fingers cannot do."""
        low, high = self.limits
        if (outside := ~np.isclose(rows, rows.clip(low, high))).any():
            raise ValueError(f"A width of {rows[outside][0]:g} m is outside {low:g} to {high:g} m.")

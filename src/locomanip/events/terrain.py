"""Rough ground without an edge.

One small height field holds a patch for each level, and each patch repeats itself. The field
moves in whole repeats, so the right patch stays under the robot and no bump ever shifts.
"""

from dataclasses import dataclass

import mujoco
import numpy as np

from locomanip.core import Array, State
from locomanip.maths import stacked
from locomanip.sensors.ground import ground_level
from locomanip.sensors.joints import free_qpos

BUMPS = "bumps"
"""The name of the height field, its geom and its mocap body."""
GRID, CELLS, SIDE = 0.075, 32, 3
"""The spacing of the bumps in m, cells in a repeat, and patches along a side of the field."""
REPEAT, LEVELS = GRID * CELLS, SIDE * SIDE
STOWED = -1.0
"""The field's height in a flat episode: out of the way under the floor."""


def add_bumps(spec: mujoco.MjSpec, height: float) -> None:
    """Add the field, stowed. Level i of 9 has uniform bumps of up to i / 9 of `height`, in m."""
    repeats = np.random.default_rng(0).random((SIDE, SIDE, CELLS, CELLS))
    repeats *= np.arange(1, LEVELS + 1).reshape(SIDE, SIDE, 1, 1)
    heights = np.block([list(row) for row in np.tile(repeats, (2, 2))])
    half = (len(heights) - 1) * GRID / 2
    spec.add_hfield(
        name=BUMPS,
        size=(half, half, height, 0.1),
        nrow=len(heights),
        ncol=len(heights),
        userdata=heights.ravel().round(2),
    )
    body = spec.worldbody.add_body(name=BUMPS, mocap=True, pos=(0.0, 0.0, STOWED))
    body.add_geom(
        name=BUMPS,
        type=mujoco.mjtGeom.mjGEOM_HFIELD,
        hfieldname=BUMPS,
        conaffinity=0,
        rgba=(0.56, 0.6, 0.66, 1.0),
    )


def terrain_level(state: State) -> Array:
    """(worlds,): this episode's, from 0, the flat floor, to 9."""
    return state.memory(terrain_level)


@dataclass(frozen=True)
class PickTerrain:
    """Draw a level, up to the curriculum's share of `highest`, and start the base above it.

    It has to run after any event that moves the base's start.
    """

    lowest: int = 0
    highest: int = LEVELS

    def __post_init__(self) -> None:
        if not 0 <= self.lowest <= self.highest <= LEVELS:
            raise ValueError(f"Terrain levels run from 0 to {LEVELS}, unlike those of {self}.")

    def __call__(self, state: State, mask: Array) -> None:
        levels = 1 + (self.highest - self.lowest) * state.curriculum
        level = self.lowest + state.xp.floor(state.uniform(0.0, levels)[:, 0])
        top = level * (float(state.model.hfield(BUMPS).size[2]) / LEVELS)
        state.put(terrain_level(state), mask, level)
        state.put(ground_level(state), mask, top / 2)
        free_qpos(state, state.task.root)[:, 2] += top * mask
        FollowBase()(state, mask)


@dataclass(frozen=True)
class FollowBase:
    """Keep the episode's patch under the base, with 1.1 m or more to spare on every side."""

    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        xp, level = state.xp, terrain_level(state)
        patch = stacked(xp, (level - 1) % SIDE, (level - 1) // SIDE) - (SIDE - 1) / 2
        place = xp.round(free_qpos(state, state.task.root)[:, :2] / REPEAT) - 2 * patch
        field = state.data("mocap_pos")[:, int(state.model.body(BUMPS).mocapid[0])]
        state.put(field, mask & (level > 0), xp.hstack((place * REPEAT, 0 * level[:, None])))

"""From a plan for the gripper to the action of a manipulation task."""

from collections.abc import Mapping

import numpy as np

from locomanip.actions.plan import OFFSET, SCALE
from locomanip.commands.reach import walk_to_work


def plan_action(
    observation: Mapping[str, np.ndarray],
    path: np.ndarray,
    rotation: np.ndarray,
    width: np.ndarray,
    touch: np.ndarray,
) -> np.ndarray:
    """The batch of actions that takes a plan's next step. The base follows the reachability rule.

    Args:
        observation: A batch, of which `target` and `base` are read.
        path: (worlds, steps, 3): the coming targets' positions in the world, in m.
        rotation: (worlds, 3): this step's rotation vector.
        width: (worlds, 1), in m.
        touch: (worlds, 4): the descriptor to aim for.
    """
    base, shift = observation["base"], path[:, 0] - observation["target"][:, :3]
    velocity = walk_to_work(np, path, base[:, :3], base[:, 3] > 0)
    values = np.hstack((shift, rotation, width, touch, velocity))
    return ((values - OFFSET) / SCALE).clip(-1.0, 1.0).astype(np.float32)

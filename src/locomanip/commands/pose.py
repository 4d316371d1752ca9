"""Random angles for joints that the policy does not drive."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from locomanip.core import Array, Slots, State
from locomanip.core.names import by_pattern
from locomanip.sensors.joints import angle_slots, finite_ranges, joint_index

POSE = "pose"
"""The name under which tasks hold this command."""


def random_offsets(xp: Any, draws: Array, down: Array, up: Array, level: Array) -> Array:
    """HOMIE's pose curriculum, as offsets from the default angles.

    Args:
        xp: The array namespace.
        draws: Uniform in [0, 1), of shape (..., 3, joints).
        down: From each default angle to its lower limit; negative.
        up: From each default angle to its upper limit.
        level: At 0 most offsets are within 3% of the way to a limit; at 1 a quarter on average.
    """
    rate = 20 * (1 - 0.99 * level)
    share = -xp.log1p(draws[..., 0, :] * xp.expm1(-rate)) / rate
    return share * draws[..., 1, :] * xp.where(draws[..., 2, :] < 0.5, down, up)


@dataclass(frozen=True)
class PoseCommand:
    """Random angles in rad, which reach further from the default pose as the curriculum rises."""

    joints: tuple[str, ...]
    _: KW_ONLY
    seconds: tuple[float, float] = (1.0, 1.0)
    """How long a draw lasts."""

    def __call__(self, state: State) -> Array:
        columns, size = joint_index(state, self.joints), len(self.joints)
        offsets, default = state.memory((PoseCommand, state.term), size), state.pose[columns]
        if state.any(redraw := state.every(*self.seconds)):
            draws = state.uniform(0.0, 1.0, 3 * size).reshape(-1, 3, size)
            down, up = finite_ranges(state, self.joints) - default
            state.put(offsets, redraw, random_offsets(state.xp, draws, down, up, state.curriculum))
        return default + offsets

    def slots(self, state: State) -> Slots:
        """One per joint."""
        return angle_slots(state, self.joints)

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """The joints' own."""
        joint = state.model.joint
        return {n.removesuffix("_joint"): tuple(joint(n).range.tolist()) for n in self.joints}

    def parse(self, state: State, value: Any) -> Any:
        """A dict gives angles by patterns of joint names. The others keep their defaults."""
        if not isinstance(value, Mapping):
            return value
        defaults = {f"^{joint}$": state.task.pose[joint] for joint in self.joints}
        return list(by_pattern({**defaults, **value}, self.joints).values())

    def check(self, state: State, rows: np.ndarray) -> None:
        """Refuse angles that the joints cannot reach."""
        for joint, angles in zip(self.joints, rows.T, strict=True):
            low, high = state.model.joint(joint).range
            if (outside := ~np.isclose(angles, angles.clip(low, high))).any():
                raise ValueError(
                    f"The pose puts {joint} at {angles[outside][0]:g} rad, "
                    f"outside its range of {low:g} to {high:g}."
                )

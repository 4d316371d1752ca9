"""A planner's action: a step of the gripper's target, with its width, touch and velocity."""

from dataclasses import dataclass
from typing import Any

from locomanip import sensors
from locomanip.commands.gripper import WIDTH_SLOTS
from locomanip.commands.plan import TOUCH_SLOTS, move_target, planned, target
from locomanip.commands.velocity import VELOCITY_SLOTS
from locomanip.core import AXIAL, VECTOR, Slots, State
from locomanip.maths import length
from locomanip.robots import go2_d1

SHIFT, ROTATION, WIDTH, TOUCH, VELOCITY = (
    slice(*s) for s in ((3,), (3, 6), (6, 7), (7, 11), (11, 14))
)
"""The parts of an action."""
WIDTHS = (-0.015, go2_d1.OPENING)
_LIMITS = (
    *[(-0.05, 0.05)] * 3,
    *[(-0.15, 0.15)] * 3,
    WIDTHS,
    *((0.0, 2.0), (0.0, 1.0), (-1.0, 1.0), (-1.0, 1.0)),
    *[(-0.8, 0.8)] * 3,
)
OFFSET = tuple((high + low) / 2 for low, high in _LIMITS)
SCALE = tuple((high - low) / 2 for low, high in _LIMITS)
"""An action a stands for OFFSET + SCALE a, in m, rad and s."""
LEASH = 0.2
"""The target never gets further from the gripper than this, in m."""
DEAD_ZONE = 0.1
"""A velocity with every part under this is zero, so that a learner can stand still."""


@dataclass(frozen=True)
class Plan:
    """Moves the gripper's target, and sets the width, the touch and the base's velocity."""

    name = "plan"

    def __call__(self, state: State) -> None:
        values = state.array(OFFSET) + state.array(SCALE) * state.action
        gripper, old = sensors.position(state, go2_d1.GRIPPER), target(state)[:, :3]
        ahead = old + values[:, SHIFT] - gripper
        new = gripper + ahead * (LEASH / length(ahead).clip(LEASH, None))[:, None]
        move_target(state, state.steps >= 0, new - old, values[:, ROTATION])
        values[:, VELOCITY] *= (abs(values[:, VELOCITY]) >= DEAD_ZONE).any(-1)[:, None]
        planned(state)[:] = values[:, WIDTH.start :]

    def slots(self, state: State) -> Slots:
        """Six for the pose, then one, four and three."""
        motion = VECTOR.per(("shift",)) + AXIAL.per(("rotation",))
        return motion + WIDTH_SLOTS + TOUCH_SLOTS.per(("touch",)) + VELOCITY_SLOTS

    def metadata(self, state: State) -> dict[str, Any]:
        """Each value stands for offset + scale action."""
        return {"slots": list(self.slots(state).names), "offset": [*OFFSET], "scale": [*SCALE]}

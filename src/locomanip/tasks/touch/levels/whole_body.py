"""The level under the planner: what the whole-body controller senses, and what its actions do."""

from dataclasses import dataclass, replace
from typing import Any

from locomanip import events, observations, sensors
from locomanip.commands import GRIPPER, TOUCH, VELOCITY, WIDTH
from locomanip.commands.gripper import WIDTH_SLOTS
from locomanip.commands.plan import PLAN_PERIOD, TOUCH_SLOTS, GlidingTarget, Planned
from locomanip.commands.velocity import VELOCITY_SLOTS
from locomanip.core import (
    AXIAL,
    VECTOR,
    Array,
    Command,
    Event,
    Observation,
    Slots,
    State,
    with_slots,
)
from locomanip.maths import rotate
from locomanip.robots import go2_d1
from locomanip.sensors.touch import TactilePad
from locomanip.tasks.go2 import arm_track as stage_1

LEGS: Any = stage_1.TASK.action
NUDGES = (0.01,) * 3 + (0.1,) * 3 + (0.002,)
"""The most that the controller adds to the gripper's target, in its own axes, and to the width."""
SIZE = len(go2_d1.LEGS) + len(NUDGES)

COMMANDS: dict[str, Command] = {
    VELOCITY: Planned(5, VELOCITY_SLOTS),
    GRIPPER: GlidingTarget(),
    WIDTH: Planned(0, WIDTH_SLOTS),
    TOUCH: Planned(1, TOUCH_SLOTS),
}


def _applied(state: State) -> Array:
    return state.memory(_applied, SIZE)


@with_slots(LEGS.slots)
def leg_action(state: State) -> Array:
    """The legs' last action; zero at an episode's start."""
    return _applied(state)[:, : len(go2_d1.LEGS)]


@dataclass(frozen=True)
class TrustedError(observations.TouchError):
    """The touch error, with its angle and centre faded out where either patch is small.

    They are noise in a patch of a few taxels, and mean nothing without one.
    """

    def __call__(self, state: State) -> Array:
        error, areas = super().__call__(state), (state.commands[TOUCH], self.pad.descriptor(state))
        trust = (state.xp.minimum(*(own[:, :1] for own in areas)) - 0.1) / 0.15
        error[:, 1:] *= trust.clip(0.0, 1.0)
        return error


def nudges(state: State) -> Array:
    """(worlds, 7), from -1 to 1."""
    return _applied(state)[:, len(go2_d1.LEGS) :]


def pose_nudge(state: State) -> Array:
    """(worlds, 6): those of the pose, in m and rad and in world axes."""
    own = (nudges(state) * state.array(NUDGES))[:, :6].reshape(-1, 2, 3)
    return rotate(state.xp, sensors.orientation(state, go2_d1.GRIPPER)[:, None], own).reshape(-1, 6)


def width_nudge(state: State) -> Array:
    """(worlds, 1), in m."""
    return nudges(state)[:, 6:] * NUDGES[6]


@dataclass(frozen=True)
class LegsAndNudges:
    """The legs' targets as in stage 1, then small changes to the gripper's pose and width."""

    name = "legs_and_nudges"

    def __call__(self, state: State) -> None:
        self.apply(state, state.action)

    def apply(self, state: State, action: Array) -> None:
        """The same for values that come from a controller."""
        _applied(state)[:] = action
        LEGS.apply(state, leg_action(state))

    def slots(self, state: State) -> Slots:
        """One per leg joint, then seven."""
        return LEGS.slots(state) + VECTOR.per(("shift",)) + AXIAL.per(("rotation",)) + WIDTH_SLOTS

    def metadata(self, state: State) -> dict[str, Any]:
        """The legs', and the m or rad that each nudge of 1 means."""
        return LEGS.metadata(state) | {"nudges": list(NUDGES)}


FRAME = stage_1.FRAME | {"last_action": stage_1.FRAME["last_action"]._replace(term=leg_action)}
SAMPLED_PADS = tuple(replace(pad, period=PLAN_PERIOD) for pad in stage_1.PADS)
"""The same readings, but only those that are in time for the arm's and the planner's next move."""


def senses(pad: TactilePad = stage_1.LEFT_PAD) -> dict[str, Observation]:
    """With stage 1's history, the first 781 values are those of stage 1."""
    return FRAME | {
        "width": Observation(observations.CurrentCommand(WIDTH)),
        "touch": Observation(observations.Touch(pad)),
        "touch_error": Observation(TrustedError(pad)),
    }


_ARM: Any = stage_1.TASK.events["arm"]
EVENTS: dict[str, Event] = {
    "arm": replace(_ARM, unfolded=None, steadying=0.5, offset=pose_nudge),
    "fingers": events.FollowWidth(go2_d1.FINGERS, go2_d1.FINGER_SPEED, offset=width_nudge),
}

"""`H12Pick-v0` and `H12Door-v0`: the standing H1-2 under the loads of real objects.

The right arm follows a script by inverse kinematics. The robot has no hands, so a ball joint that
switches on stands in for the grip. The policy is that of `H12ForceStand-v0`.
"""

import math
from functools import partial
from pathlib import Path
from typing import Any

import mujoco

from locomanip import events, observations, sensors, terminations
from locomanip.commands import HAND, HandPath
from locomanip.core import Array, Event, State, Task, Term, Viewpoint
from locomanip.kinematics import Chain
from locomanip.maths import turn
from locomanip.robots import h1_2
from locomanip.robots.h1_2 import ROBOT
from locomanip.robots.humanoid import both
from locomanip.tasks.h1_2 import standing as shared

LIFT = (-0.06, 0.0, 0.15)
"""The pot's path, in m."""
COUNTER_HEIGHT = 0.9
OPENING = math.radians(60)
"""Of the door."""

PROPS = Path(__file__).with_name("props")
TIPS, GRIPS = both("tip"), both("grip")
GRIP = events.Grip("grip", (GRIPS[1], "handle"), after=4.7)
"""A hand that grips before it has settled goes on to press against the handle."""
IDLE_BODIES = (ROBOT.base, h1_2.TORSO, *both("hip_roll_link"), "left_elbow_link")
"""To come to rest on the furniture with one of these is to fall."""
SEAL = events.Seal("door", torque=20.0 * 0.42, angle=0.02)
"""With the hinge's friction, it takes 30 N at the handle for the first 8 mm."""


def scene(prop: str) -> mujoco.MjSpec:
    """The H1-2 before a prop, with a massless body at the end of each arm to feel the load."""
    spec = shared.scene(PROPS / f"{prop}.xml")
    for tip, grip in zip(map(spec.site, TIPS), GRIPS, strict=True):
        tip.parent.add_body(name=grip, pos=tip.pos).add_site(name=grip, group=5)
    hand, handle = GRIP.sites
    spec.add_equality(
        name=GRIP.name,
        type=mujoco.mjtEq.mjEQ_CONNECT,
        objtype=mujoco.mjtObj.mjOBJ_SITE,
        name1=hand,
        name2=handle,
        active=False,
        solref=(0.05, 1.0),  # Soft enough to close the last gap without a jerk.
    )
    return spec


def lift(state: State, start: Array, share: Array) -> Array:
    """Up, and a little towards the robot."""
    return start + share * state.array(LIFT)


def swing(state: State, start: Array, share: Array) -> Array:
    """Around the door's hinge."""
    hinge = sensors.position(state, "door")
    return hinge + turn(state.xp, share[:, 0] * OPENING, start - hinge)


def lifted(state: State) -> Array:
    """The pot is held, at least half of the way up."""
    return GRIP.holding(state) & (
        sensors.position(state, "pot")[:, 2] > COUNTER_HEIGHT + LIFT[2] / 2
    )


def opened(state: State) -> Array:
    """The door is at least three quarters of the way open."""
    return state.qpos[:, state.model.joint("door").qposadr[0]] > 0.75 * OPENING


def _chore(
    prop: str, path: HandPath, own_events: dict[str, Event], side: tuple[float, float]
) -> Task:
    """It is seen from the working arm's `side`: an azimuth and an elevation."""
    return shared.task(
        scene=partial(scene, prop),
        commands={HAND: path},
        hand_force=observations.Loads(GRIPS, h1_2.HANDS),
        loaded=TIPS,
        events={
            **own_events,
            "arm": events.FollowHand(Chain(h1_2.RIGHT_ARM, GRIPS[1])),
            "grip": GRIP,
        },
        # A push or a moving start would put the robot into the furniture.
        randomization={
            name: event
            for name, event in shared.RANDOMIZATION.items()
            if name not in ("start_velocity", "push")
        },
        terminations={
            **shared.TERMINATIONS,
            "leaning": terminations.Struck(sensors.Contacts(IDLE_BODIES, against=prop), force=10.0),
        },
        policies_of="H12ForceStand-v0",
        viewpoint=Viewpoint(*side, 3.0, (0.25, -0.1, 1.0)),
    )


PICK = _chore(
    "counter",
    HandPath(*GRIP.sites, lift, carrying=(5.0, 6.2)),
    {
        "pot_place": events.Scatter("pot", distance=0.04),
        "pot_contents": events.Randomize(
            "body_ipos", "pot", (-0.015, -0.015, -0.04), (0.015, 0.015, 0.04)
        ),
    },
    side=(70.0, -15.0),
)

DOOR = _chore(
    "fridge",
    HandPath(*GRIP.sites, swing, carrying=(5.0, 8.0)),
    {
        "fridge_place": events.Randomize("body_pos", "fridge", -0.03, 0.03, axes=(0, 1)),
        "seal": SEAL,
    },
    side=(55.0, -35.0),  # From above, where the door's angle shows.
)

DONE: dict[Any, Term] = {lift: lifted, swing: opened}
"""For each path, whether its chore is done."""

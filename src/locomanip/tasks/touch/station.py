"""What one task adds to the robot, and the tools that set its scene.

The world's frame is the one that the robot starts in. So the scatter of its stance moves the
fixtures instead, and knowing its own pose tells it nothing about them.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import mujoco

from locomanip import sensors
from locomanip.commands.plan import FIRST_TARGET, planned, target
from locomanip.core import Array, Event, Reward, Slots, State, Term, Viewpoint, runs
from locomanip.core.frozen import freeze_fields
from locomanip.maths import from_euler, turn
from locomanip.robots import go2_d1
from locomanip.sensors.joints import qpos_index
from locomanip.sensors.servos import set_targets
from locomanip.tasks.go2 import arm_track as stage_1
from locomanip.tasks.touch.props import prop_file

Ranges = Mapping[str, tuple[float, float]]
PADS = tuple(go2_d1.PAD_FACES)
DEVIATIONS = ("stance_x", "stance_y", "stance_yaw", "pad_friction", "width_error", "cradle_x")
"""The variables that are zero unless they are drawn, as under `randomize=False`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Station:
    """A task, apart from how the robot is controlled."""

    props: tuple[str, ...]
    """The names of models in `props/`, or the paths of MJCF files."""
    seconds: float
    variables: Ranges
    """Drawn for each episode, and read with `drawn`."""
    arm: tuple[float, ...]
    """The arm's angles at the start."""
    events: Mapping[str, Event]
    """They set the scene, and must leave the worlds outside their mask alone."""
    fixtures: tuple[str, ...]
    """The frames whose noisy poses stand in for the camera."""
    covered: Term | None = None
    """Whether the fingers hide them."""
    truth: Mapping[str, Term]
    """For the critic and the scripted expert."""
    success: Term
    failures: Mapping[str, Term]
    costs: Mapping[str, Reward] = field(default_factory=dict)
    viewpoint: Viewpoint | None = None

    def __post_init__(self) -> None:
        freeze_fields(self)


def scene(*props: str) -> mujoco.MjSpec:
    """The robot on the flat floor. Objects, which have collision bit 4, meet only its gripper."""
    spec = stage_1.scene(*map(prop_file, props), bumps=False)
    for name in (*PADS, "left_finger", "right_finger", "palm"):
        spec.geom(name).conaffinity |= 4
    if spec.geom("chip"):  # The usual contacts are too soft for 2 g.
        for pad in PADS:
            spec.geom(pad).solimp[:2] = 0.99, 0.999
    return spec


def drawn(state: State, name: str) -> Array:
    """(worlds,): this episode's value of a variable, which some event has to draw."""
    state.need(f"the variable {name!r}")
    return _value(state, name)


def deviation(state: State, name: str) -> Array:
    """The same of one of `DEVIATIONS`."""
    if name not in DEVIATIONS:
        raise ValueError(
            f"{name!r} is not one of the deviations: {', '.join(DEVIATIONS)}. "
            "Read other variables with `drawn`."
        )
    return _value(state, name)


def variable(state: State, name: str) -> Array:
    """The same for the event that draws it."""
    state.provide(f"the variable {name!r}")
    return _value(state, name)


def _value(state: State, name: str) -> Array:
    return state.memory((variable, name))


@dataclass(frozen=True, eq=False)
class Draw:
    """Add a uniform draw from its range to each variable."""

    ranges: Ranges

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __call__(self, state: State, mask: Array) -> None:
        for name, (low, high) in self.ranges.items():
            variable(state, name)[:] += state.uniform(low, high)[:, 0] * mask


@dataclass(frozen=True)
class Drawn:
    """This episode's variables."""

    names: tuple[str, ...]
    required: bool = True
    """Otherwise a variable that no event draws reads zero."""

    def __call__(self, state: State) -> Array:
        read = drawn if self.required else _value
        return state.xp.stack([read(state, name) for name in self.names], -1)

    def slots(self, state: State) -> Slots:
        """Their names."""
        return Slots(self.names)


SCATTER = Draw({
    "stance_x": (-0.03, 0.03),
    "stance_y": (-0.03, 0.03),
    "stance_yaw": (-math.radians(5), math.radians(5)),
    "pad_friction": (-0.2, 0.2),
})  # fmt: skip


@dataclass(frozen=True)
class StartArm:
    """Start the arm at these angles."""

    angles: tuple[float, ...]

    def __call__(self, state: State, mask: Array) -> None:
        state.put(state.qpos, mask, state.array(self.angles), qpos_index(state, go2_d1.ARM))


@runs("posed")
def start_gripper(state: State, mask: Array) -> None:
    """The target starts at the gripper, the fingers open, and the pads with their friction."""
    state.provide(FIRST_TARGET)
    state.put(target(state), mask, pose_of(state, go2_d1.GRIPPER))
    start_fingers(state, mask, go2_d1.OPENING + state.physics.zeros())
    rub(state, mask, pad_friction(state))


def start_fingers(state: State, mask: Array, gap: Array, squeeze: float = 0.0) -> None:
    """Start the pads `gap` apart, aiming for `squeeze` less, in m."""
    half, fingers = gap[:, None] / 2, go2_d1.FINGERS
    state.put(state.qpos, mask, half, qpos_index(state, fingers))
    set_targets(state, fingers, half - squeeze / 2, mask)
    state.put(planned(state)[:, 0], mask, gap - squeeze)


def pad_friction(state: State) -> Array:
    """(worlds,): this episode's, on a dry object."""
    return 1.0 + deviation(state, "pad_friction")


def rub(state: State, mask: Array, friction: Array) -> None:
    """Set the pads' friction."""
    for pad in PADS:
        state.put(geom_values(state, "geom_friction", pad)[:, 0], mask, friction)


def geom_values(state: State, name: str, geom: str) -> Array:
    """One geom's part of a model field."""
    row = state.constant((geom_values, geom), lambda: state.model.geom(geom).id)
    return state.field(name)[:, row]


def vector(state: State, *parts: Array) -> Array:
    """(worlds, parts), from numbers and from arrays with one value per world."""
    return state.xp.stack([state.physics.zeros() + part for part in parts], -1)


def place(state: State, mask: Array, body: str, at: Array, angles: Array = 0.0) -> Array:
    """Put a fixture at a point and Euler angles of the nominal stance. Returns its pose."""
    xp, yaw = state.xp, deviation(state, "stance_yaw")
    shift = vector(state, deviation(state, "stance_x"), deviation(state, "stance_y"), 0.0)
    point, turned = turn(xp, -yaw, at - shift), from_euler(xp, angles - vector(state, 0, 0, yaw))
    mocap = int(state.model.body(body).mocapid[0])
    state.put(state.data("mocap_pos")[:, mocap], mask, point)
    state.put(state.data("mocap_quat")[:, mocap], mask, turned)
    return xp.hstack((point, turned))


def pose_of(state: State, frame: str) -> Array:
    """(worlds, 7): a frame's position and quaternion."""
    return state.xp.hstack((sensors.position(state, frame), sensors.orientation(state, frame)))


@dataclass(frozen=True)
class FixturePoses:
    """Each fixture's position, in m, and yaw, in rad, within 2 mm and 2°."""

    frames: tuple[str, ...]
    error: float = 1.0
    """Scales that noise, as does the env's `noise=`."""
    covered: Term | None = None
    """Where this holds, the yaw cannot be seen, and is taken to be the gripper's."""

    def __call__(self, state: State) -> Array:
        xp, ahead = state.xp, sensors.axis(state, "x", self.frames)
        yaw = xp.arctan2(ahead[..., 1:2], ahead[..., :1])
        if self.covered is not None:
            across = sensors.axis(state, "y", go2_d1.GRIPPER)[:, None]
            guess = xp.arctan2(-across[..., :1], across[..., 1:2])
            yaw = xp.where(self.covered(state)[:, None, None], guess, yaw)
        poses = xp.concatenate((sensors.position(state, self.frames), yaw), -1)
        noise = state.uniform(-1.0, 1.0, 4 * len(self.frames)).reshape(poses.shape)
        limits = state.array((0.002, 0.002, 0.002, math.radians(2)))
        return poses + noise * limits * (self.error * state.task.noise)

    def slots(self, state: State) -> Slots:
        """Four per fixture."""
        return Slots(("x", "y", "z", "yaw")).per(self.frames)

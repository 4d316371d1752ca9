"""An arm and fingers that follow their commands, with servos that take a target now and then."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

from locomanip import sensors
from locomanip.commands.gait import walking
from locomanip.commands.gripper import PREVIEW, WIDTH, goal_errors
from locomanip.core import Array, State, Term
from locomanip.core.frozen import freeze_fields
from locomanip.kinematics import Chain, bounded_step
from locomanip.maths import cross, length
from locomanip.robots.actuators import joint_range
from locomanip.sensors.joints import free_qpos, free_qvel, joint_index, qpos_index
from locomanip.sensors.servos import joint_targets, servos, set_targets

MAX_ERROR = 0.1
"""In m. The Jacobian says little about a longer step."""


@dataclass(frozen=True, eq=False)
class FollowGripper:
    """Aim a chain's servos so that its tip keeps up with the gripper command.

    Each target makes the command's coming motion, and mends a share of the present error.
    """

    chain: Chain
    speeds: tuple[float, ...]
    """Each joint's limit, in rad/s."""
    _: KW_ONLY
    period: float = 0.1
    """Seconds between targets."""
    gain: float = 0.7
    """That share. A larger one amplifies the bobbing of a walk, which is too fast to follow."""
    lever: float = 0.1
    """In m per rad: how orientation weighs against position where the arm cannot have both."""
    damping: float = 0.015
    """With no error. It grows with the error, which steadies an arm at the end of its reach."""
    floors: Mapping[str, float] = field(default_factory=dict)
    """Lower limits for some joints, in place of their own."""
    max_sag: float = 0.02
    """In m. Sag is made up slowly, by aiming up to this far past the command."""
    unfolded: tuple[float, ...] | None = None
    """Angles to make for first, out of a start from which no straight path leads to the goal."""
    unfolding: float = 1.5
    """For how long, in s."""
    steadying: float = 0.0
    """The share of the base's sway that it makes up for in advance, while the base is to rest."""
    offset: Term | None = None
    """Gives (worlds, 6): a shift and a rotation vector to add to the command, in world axes."""
    when = "step"

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __call__(self, state: State, mask: Array) -> None:
        if not state.any(due := state.on_beat(self.period)):
            return
        xp, joints, speeds = state.xp, self.chain.joints, state.array(self.speeds)
        weights = state.array((1.0,) * 3 + (self.lever,) * 3)
        errors = goal_errors(state, self.chain.tip)
        if self.offset is not None:
            errors = errors + self.offset(state)[:, None]
        wanted = self._motion(state, errors * weights, due)
        if self.steadying:
            wanted = wanted - self.steadying * self.period * self._sway(state) * weights
        angles = state.joint_pos[:, joint_index(state, joints)]
        low, high, progress = state.constant(self, lambda: self._look_up(state))
        jacobian = self.chain.jacobian(state) * weights[:, None]
        damping = self.damping + 0.5 * length(wanted)[:, None, None]
        solve = partial(bounded_step, xp)
        step = state.where(due, solve, jacobian, wanted, low - angles, high - angles, damping)
        if self.unfolded is not None:
            early = state.steps < round(self.unfolding / state.dt)
            state.put(step, early, state.array(self.unfolded) - angles)
        step = step / xp.amax(abs(step) / (speeds * self.period), -1).clip(1.0, None)[:, None]
        targets = (angles + step / progress).clip(low, high)
        set_targets(state, joints, targets, due)

    def _motion(self, state: State, errors: Array, due: Array) -> Array:
        """What the tip should do in the next period, from its errors to the command and preview."""
        velocity = (errors[:, 1] - errors[:, 0]) / PREVIEW
        error = errors[:, 0] - velocity * state.dt  # The command is for the end of this step.
        distance, sag = length(error)[:, None].clip(1e-9, None), state.memory(self, 6)
        creep = error * (distance < 2 * self.max_sag) * (self.gain / 4)
        state.put(sag, due, (sag + creep).clip(-self.max_sag, self.max_sag))
        mend = self.gain * error * (MAX_ERROR / distance).clip(None, 1.0)
        return velocity * self.period + mend + sag

    def _sway(self, state: State) -> Array:
        """The tip's velocity and angular velocity with the arm locked, or zero when walking."""
        root, place = state.task.root, sensors.position
        spin, lever = (
            sensors.angular_velocity(state, root),
            place(state, self.chain.tip) - place(state, root),
        )
        velocity = sensors.linear_velocity(state, root) + cross(state.xp, spin, lever)
        return state.xp.hstack((velocity, spin)) * ~walking(state)[:, None]

    def _look_up(self, state: State) -> Array:
        """Each joint's limits, and how much of the way to a target it gets in a period."""
        rows = []
        for joint, servo in zip(self.chain.joints, servos(state, self.chain.joints), strict=True):
            low, high = joint_range(state.model, joint)
            progress = 1 - math.exp(-self.period * servo.kp / servo.kd) if servo.kd else 1.0
            rows.append((self.floors.get(joint, low), high, progress))
        return state.physics.asarray(rows).T


@dataclass(frozen=True)
class FollowWidth:
    """Move each finger's target towards half the width command, at up to `speed`, in m/s."""

    fingers: tuple[str, ...]
    speed: float
    period: float = 0.1
    """Seconds between targets."""
    offset: Term | None = None
    """Gives (worlds, 1), to add to the command."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        width = state.commands[WIDTH] + (self.offset(state) if self.offset else 0.0)
        slew(state, self.fingers, width / 2, self.speed, self.period)


def slew(state: State, joints: tuple[str, ...], goals: Array, speed: Array, period: float) -> None:
    """Once in each `period`, move these servos' targets towards `goals`, at up to `speed`."""
    if state.any(due := state.on_beat(period)):
        places = state.qpos[:, qpos_index(state, joints)]
        old = state.xp.where(state.steps[:, None] == 0, places, joint_targets(state, joints))
        set_targets(state, joints, old + (goals - old).clip(-speed * period, speed * period), due)


@dataclass(frozen=True)
class StartInGrip:
    """Start a free body at the frame `gripper`, with the fingers closed on its `width`, in m."""

    body: str
    gripper: str
    fingers: tuple[str, ...]
    width: float
    when = "posed"

    def __call__(self, state: State, mask: Array) -> None:
        pose = sensors.position(state, self.gripper), sensors.orientation(state, self.gripper)
        state.put(free_qpos(state, self.body), mask, state.xp.hstack(pose))
        state.put(state.qpos, mask, self.width / 2, qpos_index(state, self.fingers))
        velocity = sensors.linear_velocity(state, self.gripper)
        state.put(free_qvel(state, self.body), mask, velocity, slice(3))

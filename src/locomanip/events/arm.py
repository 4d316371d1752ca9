"""An arm and fingers that follow their commands, with servos that take a target now and then."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import partial

from locomanip.commands.gripper import PREVIEW, WIDTH, goal_errors
from locomanip.core import Array, State
from locomanip.kinematics import Chain, bounded_step
from locomanip.maths import length
from locomanip.sensors.joints import actuator_index, joint_index, joint_ranges, qpos_index


@dataclass(frozen=True)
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
    max_sag: float = 0.02
    """In m. Sag is made up slowly, by aiming up to this far past the command."""
    unfolded: tuple[float, ...] | None = None
    """Angles to make for first, out of a start from which no straight path leads to the goal."""
    unfolding: float = 1.5
    """For how long, in s."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        if not state.any(due := state.on_beat(self.period)):
            return
        xp, joints, speeds = state.xp, self.chain.joints, state.array(self.speeds)
        weights = state.array((1.0,) * 3 + (self.lever,) * 3)
        errors = goal_errors(state, self.chain.tip) * weights
        velocity = (errors[:, 1] - errors[:, 0]) / PREVIEW
        error = errors[:, 0] - velocity * state.dt  # The command is for the end of this step.
        distance = length(error)[:, None].clip(1e-9, None)

        sag = state.memory(self, 6)
        creep = error * (distance < 2 * self.max_sag) * (self.gain / 4)
        state.put(sag, due, (sag + creep).clip(-self.max_sag, self.max_sag))
        wanted = velocity * self.period + self.gain * error * (0.1 / distance).clip(None, 1.0) + sag

        columns = joint_index(state, joints)
        angles, (low, high) = state.joint_pos[:, columns], joint_ranges(state)[:, columns]
        bounds = (end - angles for end in (low, high))
        down, up = (bound.clip(-speeds * self.period, speeds * self.period) for bound in bounds)
        jacobian = self.chain.jacobian(state) * weights[:, None]
        solve = partial(bounded_step, xp, damping=self.damping)
        step = state.where(due, solve, jacobian, wanted, down, up)
        if self.unfolded is not None:
            early = state.steps < round(self.unfolding / state.dt)
            state.put(step, early, (state.array(self.unfolded) - angles).clip(down, up))
        targets = angles + step / state.constant(self, lambda: self._share_per_period(state))
        state.put(state.data("ctrl"), due, targets.clip(low, high), actuator_index(state, joints))

    def _share_per_period(self, state: State) -> Array:
        """How much of the way to a new target each servo gets before the next one comes."""
        servos = (state.model.actuator(joint) for joint in self.chain.joints)
        rates = (servo.gainprm[0] / -servo.biasprm[2] for servo in servos)
        return state.array(tuple(1 - math.exp(-rate * self.period) for rate in rates))


@dataclass(frozen=True)
class FollowWidth:
    """Move each finger's target towards half the width command, at up to `speed`, in m/s."""

    fingers: tuple[str, ...]
    speed: float
    period: float = 0.1
    """Seconds between targets."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        ctrl, servos = state.data("ctrl"), actuator_index(state, self.fingers)
        places = state.qpos[:, qpos_index(state, self.fingers)]
        old = state.xp.where(state.steps[:, None] == 0, places, ctrl[:, servos])
        most = self.speed * self.period
        targets = old + (state.commands[WIDTH] / 2 - old).clip(-most, most)
        state.put(ctrl, state.on_beat(self.period), targets, servos)

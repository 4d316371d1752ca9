"""Carrying out the pose and force commands."""

from dataclasses import dataclass

import mujoco

from locomanip.commands import FORCE, POSE
from locomanip.core import Array, State
from locomanip.rendering.arrows import add_force
from locomanip.sensors.joints import joint_index, qpos_index
from locomanip.sensors.servos import set_targets


def _slide(state: State, joints: tuple[str, ...]) -> Array:
    """The targets and their goal, as offsets from the default pose: (worlds, 2, joints)."""
    return state.memory((_slide, joints), 2, len(joints))


@dataclass(frozen=True)
class FollowPose:
    """Slide the joints' targets to each new pose command, in a straight line over `seconds`."""

    joints: tuple[str, ...]
    seconds: float = 1.0
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        default, slide = state.pose[joint_index(state, self.joints)], _slide(state, self.joints)
        targets, goal, steps_left = slide[:, 0], slide[:, 1], state.memory(self)
        wanted = state.commands[POSE] - default
        state.put(steps_left, (wanted != goal).any(-1), round(self.seconds / state.dt))
        goal[:] = wanted
        targets += (goal - targets) / steps_left.clip(1, None)[:, None]
        steps_left -= 1
        set_targets(state, self.joints, default + targets)


@dataclass(frozen=True)
class StartInHeldPose:
    """Start in the pose command, if the user holds one."""

    joints: tuple[str, ...]

    def __call__(self, state: State, mask: Array) -> None:
        held = state.held[POSE]
        mask = mask & ~state.xp.isnan(held[:, 0])
        state.put(state.qpos, mask, held, qpos_index(state, self.joints))
        offsets = held - state.pose[joint_index(state, self.joints)]
        state.put(_slide(state, self.joints), mask, offsets[:, None])


@dataclass(frozen=True)
class ApplyForces:
    """Apply the force command at each body's centre of mass."""

    bodies: tuple[str, ...]
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        rows = state.constant(
            self, lambda: state.index([state.model.body(name).id for name in self.bodies])
        )
        forces = state.commands[FORCE].reshape(state.num_worlds, -1, 3)
        state.data("xfrc_applied")[:, rows, :3] = forces

    def draw(self, scene: mujoco.MjvScene, data: mujoco.MjData) -> None:
        """Draw the forces as arrows."""
        for body in map(data.body, self.bodies):
            add_force(scene, body.xipos, body.xfrc_applied[:3])

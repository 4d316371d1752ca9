"""A scripted arm that takes hold of things, and the things' own behaviour."""

from dataclasses import dataclass

import mujoco

from locomanip import sensors
from locomanip.commands import HAND
from locomanip.core import Array, State
from locomanip.kinematics import Chain, joint_step
from locomanip.maths import length
from locomanip.rendering.arrows import add_force
from locomanip.sensors.joints import joint_index, joint_ranges
from locomanip.sensors.servos import set_targets


@dataclass(frozen=True)
class FollowHand:
    """Move a chain's targets so that its tip goes to the hand command, by inverse kinematics.

    The targets solve the kinematics alone, so the arm stays as soft as its motors. What sag is
    left is made up slowly, by aiming past the command.
    """

    chain: Chain
    seconds: float = 0.08
    """The time constant with which the targets reach their solution."""
    sag_seconds: float = 1.0
    """The time constant with which sag is made up."""
    max_sag: float = 0.06
    """In m along each axis, so that a blocked hand does not push ever harder."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        joints = self.chain.joints
        columns, offsets = joint_index(state, joints), state.memory(self, len(joints))
        error = state.commands[HAND] - sensors.position(state, self.chain.tip)
        sag = state.memory((self, "sag"), 3)
        sag[:] = (sag + error * (state.dt / self.sag_seconds)).clip(-self.max_sag, self.max_sag)

        default, jacobian = state.pose[columns], self.chain.jacobian(state)[:, :3]
        lead = default + offsets - state.joint_pos[:, columns]
        miss = error + sag - (jacobian * lead[:, None]).sum(-1)  # If the joints met their targets.
        change = joint_step(state.xp, jacobian, miss) * (state.dt / self.seconds)
        targets = (default + offsets + change).clip(*joint_ranges(state)[:, columns])
        offsets[:] = targets - default
        set_targets(state, joints, targets)


@dataclass(frozen=True)
class Grip:
    """Switch on the equality `name` once its two sites are within `reach`, in m, and keep it on.

    The first site is the hand's, on a body of its own that has the site's name.
    """

    name: str
    sites: tuple[str, str]
    reach: float = 0.025
    after: float = 0.0
    """Not before this many seconds into the episode."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        near = length(sensors.position(state, *self.sites)) < self.reach
        near &= state.steps >= round(self.after / state.dt)
        state.put(self._active(state), near, state.xp.ones_like(near))

    def holding(self, state: State) -> Array:
        """Whether the hand has taken hold."""
        return self._active(state) != 0

    def draw(self, scene: mujoco.MjvScene, data: mujoco.MjData) -> None:
        """Draw the force on the hand as an arrow."""
        hand = data.body(self.sites[0])
        add_force(scene, hand.xpos, hand.cfrc_ext[3:])

    def _active(self, state: State) -> Array:
        return state.data("eq_active")[:, state.model.equality(self.name).id]


@dataclass(frozen=True)
class Seal:
    """Hold a door's hinge shut with `torque`, in N m, while it is open by less than `angle` rad."""

    joint: str
    torque: float
    angle: float
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        joint = state.model.joint(self.joint)
        sealed = state.qpos[:, joint.qposadr[0]] < self.angle
        state.data("qfrc_applied")[:, joint.dofadr[0]] = -self.torque * sealed

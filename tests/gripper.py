"""A user's own robot for the tests of touch: two sliding fingers with plain boxes as pads."""

from functools import partial

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from locomanip.actions.joints import JointTargets
from locomanip.core import Observation, Reward, Task
from locomanip.core.vector_env import TaskVectorEnv
from locomanip.observations import Taxels, Touch
from locomanip.rewards import alive
from locomanip.sensors import Contacts, TactilePad
from locomanip.sensors.touch.shapes import Grid

MARKER = 'type="capsule" size="0.0085 0.0515"'
HALF_SIZE = np.array([0.033, 0.0125])
STIFFNESS = 2000
TURN = Rotation.from_euler("xyz", (0.3, -0.5, 1.0))
PLACE = np.array([1.0, -2.0, 0.5])
"""Of the hand, so that no frame is the world's. In the hand, u is x, v is z, and y is across."""
FINGER = """
  <body name="{side}" pos="0 {place} 0">
    <joint name="{side}" type="slide" axis="0 {axis} 0" armature="0.1" damping="20"/>
    <geom name="{side}" type="box" {box} mass="0.027" priority="1" condim="4"
          friction="1 0.005" solref="0.01 1" solimp="0.95 0.99 0.001"/>
  </body>"""
# The right box is described in other axes than the left, as users' models are.
BOXES = {
    "left": ('size="0.033 0.0015 0.0125"', "-y"),
    "right": ('size="0.0125 0.033 0.0015" xyaxes="0 0 1 1 0 0"', "+z"),
}


def scene(geoms, width, edit):
    fingers = "".join(
        FINGER.format(side=side, place=sign * (width / 2 + 0.0015), axis=-sign, box=BOXES[side][0])
        for side, sign in (("left", 1), ("right", -1))
    )
    spec = mujoco.MjSpec.from_string(f"""
    <mujoco>
      <option timestep="0.005" cone="elliptic" impratio="10" jacobian="dense">
        <flag island="disable"/>
      </option>
      <worldbody>
        <body name="hand">{fingers}</body>
        <body name="thing"><freejoint/>{geoms}</body>
      </worldbody>
      <actuator>
        <position name="left" joint="left" kp="{STIFFNESS}"/>
        <position name="right" joint="right" kp="{STIFFNESS}"/>
      </actuator>
    </mujoco>""")
    spec.body("hand").pos, spec.body("hand").quat = PLACE, TURN.as_quat(scalar_first=True)
    spec.option.gravity = TURN.apply((0, 0, -9.81))
    if edit:
        edit(spec)
    return spec


def grid_at(xp, points):
    """A pad of one taxel in each world, which a random pose puts at that world's point."""
    u, v = 0.02, -0.01
    axes = Rotation.random(len(points), 0).as_matrix()[..., :2]
    pose = np.dstack((points - axes @ (u, v), axes))
    basis = np.array([[1, u, v, u * u, u * v, v * v]]).T
    return Grid(xp, xp.asarray(pose), xp.asarray(basis))


class Grip:
    """One world per pose. An angle turns the thing's z axis from u towards v."""

    def __init__(
        self, geom=MARKER, width=0.017, angles=(90,), centres=0, pad=None, edit=None, **kwargs
    ):
        geoms = geom if geom.startswith("<") else f'<geom mass="0.02" {geom}/>'
        self.pads = [TactilePad(side, face, **pad or {}) for side, (_, face) in BOXES.items()]
        seen = {f"touch {pad.geom}": Observation(Touch(pad)) for pad in self.pads}
        task = Task(
            scene=partial(scene, geoms, width, edit),
            substeps=4,
            root="hand",
            pose={"left": 0.0, "right": 0.0},
            action=JointTargets({"left": 0.01, "right": 0.01}),
            observations=seen | {f"map {pad.geom}": Observation(Taxels(pad)) for pad in self.pads},
            critic_observations={"force": Observation(Contacts(("left", "right")).force)},
            rewards={"alive": Reward(alive, 1.0)},
        )
        self.env = TaskVectorEnv(task, len(angles), **{"noise": 0.0} | kwargs)
        self.angles, self.centres = np.radians(angles), np.zeros((len(angles), 2)) + centres
        self.reset()

    def reset(self, seed=0):
        self.observation, _ = self.env.reset(seed=seed)
        turns = TURN * Rotation.from_rotvec(np.outer(np.pi / 2 - self.angles, (0, 1, 0)))
        places = PLACE + TURN.apply(np.insert(self.centres, 1, 0, 1))
        pose = np.hstack((places, turns.as_quat(scalar_first=True)))
        self.env.loop.state.qpos[:, 2:] = self.env.loop.physics.asarray(pose)

    def squeeze(self, newtons, steps=15):
        """Roughly that force, since the contacts give a little too."""
        action = np.zeros((self.env.num_envs, 2)) + np.reshape(newtons, (-1, 1)) / STIFFNESS / 0.01
        for _ in range(steps):
            self.observation = self.env.step(action)[0]
        return self

    @property
    def touch(self):
        """(worlds, pads, 4)"""
        return np.asarray(self.observation)[:, :8].reshape(-1, 2, 4)

    @property
    def maps(self):
        """(worlds, pads, v, u)"""
        return np.asarray(self.observation)[:, 8:].reshape(-1, 2, *self.pads[0].shape)

    @property
    def finger_forces(self):
        """(worlds, pads): what the servos push with, which is no contact's reading."""
        state = self.env.loop.state
        return STIFFNESS * np.asarray(state.data("ctrl") - state.joint_pos)

    def true_line(self):
        """The angle of the thing's z axis, and the middle of its stretch over the pad, in m."""
        qpos = np.asarray(self.env.loop.state.qpos, float)[:, 2:]
        centres = TURN.inv().apply(qpos[:, :3] - PLACE)[:, ::2]
        axes = (TURN.inv() * Rotation.from_quat(qpos[:, 3:], scalar_first=True)).apply((0, 0, 1))
        points = centres + np.linspace(-0.0515, 0.0515, 2001)[:, None, None] * axes[:, ::2]
        over = (abs(points) <= HALF_SIZE).all(-1)[..., None]
        return np.arctan2(axes[:, 2], axes[:, 0]), (points * over).sum(0) / over.sum(0)

    def line_errors(self):
        """(worlds, pads) each: of the angle in degrees, and of the centre in mm."""
        angle, middle = self.true_line()
        turn = (self.touch[..., 1] * np.pi - angle[:, None] + np.pi / 2) % np.pi - np.pi / 2
        shift = self.touch[..., 2:] * HALF_SIZE - middle[:, None]
        return np.degrees(abs(turn)), 1000 * np.linalg.norm(shift, axis=-1)

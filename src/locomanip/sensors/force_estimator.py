"""The forces on the H1-2's hands, from what the robot measures. It needs no env.

FAME's method (arXiv 2603.08961): foot contacts do not appear in an arm's seven rows of the
equation of motion, so those rows alone give Jᵀ F = RNEA(q, dq, ddq) + B ddq + D dq - τ.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from locomanip.core.extras import require
from locomanip.maths import damped_solve, rotate
from locomanip.robots import h1_2

_JOINTS = len(h1_2.ARMS)
MEMORY_SIZE = 6 + 3 + _JOINTS + 1
"""The smoothed forces, the last gyro reading and joint speeds, and whether there were any."""


class Readings(NamedTuple):
    """One sample, or a row per robot. Joints are in the SDK's order: all 27, or the arms' 14."""

    joint_pos: ArrayLike
    """In rad."""
    joint_vel: ArrayLike
    """In rad/s."""
    joint_torque: ArrayLike
    """The motors' torques, in N m."""
    orientation: ArrayLike
    """Of the torso's IMU in the world, as a unit quaternion (w, x, y, z)."""
    gyro: ArrayLike
    """In rad/s."""
    accelerometer: ArrayLike
    """In m/s². Upright and at rest, it reads (0, 0, 9.81)."""


class HandForceEstimator:
    """Called with each new `Readings`, it returns the left and the right force, as (..., 2, 3).

    A force is what the world applies to the hand, in N and world axes: a hanging weight has z < 0.

    Args:
        dt: Seconds between samples.
        smoothing: The time constant of the output's filter in s. At 50 Hz, 0.07 keeps 75%.
        damping: In m. A direction in which the arm has less leverage than this reads too low.
        limit: Longer forces are shortened to this, in N.
        points: The sites where the left and the right load act.
        model: A model that holds the H1-2; by default ours.
    """

    def __init__(
        self,
        dt: float = 0.02,
        *,
        smoothing: float = 0.07,
        damping: float = 0.01,
        limit: float = 60.0,
        points: Sequence[str] = h1_2.LOAD_SITES,
        model: mujoco.MjModel | None = None,
    ) -> None:
        for name, value in {"dt": dt, "damping": damping, "limit": limit}.items():
            if not value > 0:
                raise ValueError(f"{name} must be above zero, not {value!r}.")
        if not smoothing >= 0:
            raise ValueError(f"smoothing must be zero or more, not {smoothing!r}.")
        self._pin = require("pinocchio", extra="pinocchio")
        self._dt, self._damping, self._limit = dt, damping, limit
        self._kept = np.exp(-dt / smoothing) if smoothing else 0.0
        model = model or h1_2.ROBOT.spec().compile()
        self._arms, self._frames = _arms_on_imu(self._pin, model, points)
        self._data = self._arms.createData()
        self._friction = np.array([model.joint(name).damping[0] for name in h1_2.ARMS])
        self._memory: np.ndarray | None = None

    def __call__(self, readings: Readings) -> np.ndarray:
        rows, batched = _checked(readings)
        if self._memory is None:
            self._memory = np.zeros((len(rows[0]), MEMORY_SIZE))
        if len(rows[0]) != len(self._memory):
            raise ValueError(
                f"These readings have {len(rows[0])} rows, and earlier ones {len(self._memory)}. "
                "Call reset() first."
            )
        self._memory = self.advance(self._memory, *rows)
        forces = self._memory[:, :6].reshape(-1, 2, 3).copy()
        return forces if batched else forces[0]

    def reset(self, mask: np.ndarray | None = None) -> None:
        """Forget the past of all robots, or of those in a mask."""
        if mask is None or self._memory is None:
            self._memory = None
        else:
            self._memory[mask] = 0

    def advance(self, memory: np.ndarray, *readings: np.ndarray) -> np.ndarray:
        """The next memory, which starts with the forces. `readings` are rows, of the arms only."""
        angles, joint_vel, torques, orientation, gyro, accelerometer = readings
        speeds, begun = np.hstack((gyro, joint_vel)), memory[:, -1:]
        accelerations = np.hstack((accelerometer, begun * (speeds - memory[:, 6:-1]) / self._dt))
        needed, jacobians = self._dynamics(angles, speeds, accelerations)
        residual = (needed + self._friction * joint_vel - torques).reshape(-1, 2, _JOINTS // 2, 1)
        local = damped_solve(np, jacobians, (jacobians @ residual)[..., 0], self._damping)
        local *= self._limit / np.linalg.norm(local, axis=-1, keepdims=True).clip(self._limit)
        forces = rotate(np, orientation[:, None], local).reshape(-1, 6)
        forces += self._kept * begun * (memory[:, :6] - forces)
        return np.hstack((forces, speeds, np.ones_like(begun)))

    def _dynamics(
        self, angles: np.ndarray, speeds: np.ndarray, accelerations: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The torques that the arms need, and each hand's Jacobian, all in the IMU's axes.

        The IMU sits at the origin, at rest but for its turning. The accelerometer's reading
        stands for both gravity and the base's motion.
        """
        pin, arms, data, count = self._pin, self._arms, self._data, len(angles)
        axes = pin.LOCAL_WORLD_ALIGNED
        qs = np.hstack((np.tile((0, 0, 0, 0, 0, 0, 1), (count, 1)), angles))
        vs = np.hstack((np.zeros((count, 3)), speeds))
        needed, jacobians = np.empty((count, arms.nv)), np.empty((count, 2, 6, arms.nv))
        for row, (q, v, a) in enumerate(zip(qs, vs, accelerations, strict=True)):
            needed[row] = pin.rnea(arms, data, q, v, a)
            for side, frame in enumerate(self._frames):
                jacobians[row, side] = pin.computeFrameJacobian(arms, data, q, frame, axes)
        left, right = np.split(jacobians[:, :, :3, 6:], 2, -1)
        return needed[:, 6:], np.stack((left[:, 0], right[:, 1]), 1)


def _arms_on_imu(pin: Any, model: mujoco.MjModel, points: Sequence[str]) -> tuple[Any, list[int]]:
    """A Pinocchio model of both arms on a free base at the IMU, and the loaded points' frames."""

    def placement(position: np.ndarray, quaternion: np.ndarray) -> Any:
        return pin.SE3(pin.Quaternion(*quaternion).matrix(), position)

    arms, imu = pin.Model(), model.site(h1_2.IMU)
    arms.gravity = pin.Motion.Zero()
    base = arms.addJoint(0, pin.JointModelFreeFlyer(), pin.SE3.Identity(), h1_2.IMU)
    # For each body, the joint that carries it and its frame in that joint's.
    carriers = {imu.bodyid[0]: (base, placement(imu.pos, imu.quat).inverse())}
    for name in h1_2.ARMS:
        joint = model.joint(name)
        body = model.body(joint.bodyid[0])
        parent, offset = carriers[body.parentid[0]]
        hinge = pin.JointModelRevoluteUnaligned(*joint.axis)
        own = arms.addJoint(parent, hinge, offset * placement(body.pos, body.quat), name)
        inertia = pin.Inertia(body.mass[0], np.zeros(3), np.diag(body.inertia))
        arms.appendBodyToJoint(own, inertia, placement(body.ipos, body.iquat))
        carriers[body.id] = own, pin.SE3.Identity()
    arms.armature = np.r_[np.zeros(6), [model.joint(name).armature[0] for name in h1_2.ARMS]]
    frames = []
    for site in map(model.site, points):
        carrier, _ = carriers[site.bodyid[0]]
        frame = pin.Frame(site.name, carrier, placement(site.pos, site.quat), pin.OP_FRAME)
        frames.append(arms.addFrame(frame))
    return arms, frames


def _checked(readings: Readings) -> tuple[list[np.ndarray], bool]:
    """The readings as rows, of the arms only, and whether they came as rows."""
    arrays = [np.asarray(values, float) for values in readings]
    robots, widths = (
        arrays[0].shape[:-1][:1],
        [(len(h1_2.ROBOT.joints), _JOINTS)] * 3 + [(4,), (3,), (3,)],
    )
    for name, values, allowed in zip(Readings._fields, arrays, widths, strict=True):
        if values.shape not in (shapes := [(*robots, width) for width in allowed]):
            wanted = " or ".join(map(str, shapes))
            raise ValueError(f"{name} must have shape {wanted}, not {values.shape}.")
        if not np.isfinite(values).all():
            raise ValueError(f"{name} holds NaN or infinity.")
    rows = [np.atleast_2d(values)[:, -_JOINTS:] for values in arrays]
    norms = np.linalg.norm(rows[3], axis=-1, keepdims=True)
    if not np.allclose(norms, 1, atol=0.01):
        raise ValueError("orientation must be a unit quaternion (w, x, y, z).")
    rows[3] = rows[3] / norms
    return rows, bool(robots)

"""What a planner knows of the robot."""

from locomanip import sensors
from locomanip.commands.gripper import WIDTH_SLOTS
from locomanip.commands.plan import planned, target
from locomanip.core import AXIAL, VECTOR, Array, Slots, State, with_slots
from locomanip.maths import rotate
from locomanip.robots import go2_d1
from locomanip.sensors.ground import heading
from locomanip.tasks.touch.station import pose_of

POSE_SLOTS = VECTOR.per(("position", "x_axis")) + AXIAL.per(("y_axis",))


def _with_axes(state: State, pose: Array) -> Array:
    axes = rotate(state.xp, pose[:, None, 3:], state.array(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))))
    return state.xp.hstack((pose[:, :3], axes.reshape(-1, 6)))


@with_slots(POSE_SLOTS)
def gripper_pose(state: State) -> Array:
    """The gripper's position, in m, and its x and y axes. The fingers lie along x."""
    return _with_axes(state, pose_of(state, go2_d1.GRIPPER))


@with_slots(POSE_SLOTS)
def target_pose(state: State) -> Array:
    """The same of the target that actions move."""
    return _with_axes(state, target(state))


@with_slots(WIDTH_SLOTS)
def commanded_width(state: State) -> Array:
    """The width that was last asked for, in m. The true one would give the force away."""
    return planned(state)[:, :1]


@with_slots(Slots(("x", "y", "yaw", "walking")))
def base(state: State) -> Array:
    """The trunk's place, in m, its yaw, in rad, and 1 if it was last told to walk."""
    walking = (planned(state)[:, -3:] != 0).any(-1)
    place = sensors.position(state, go2_d1.ROBOT.base)
    return state.xp.stack((place[:, 0], place[:, 1], heading(state), 1.0 * walking), -1)

"""The forces on the H1-2's hands, as its estimator finds them."""

from dataclasses import dataclass
from functools import partial

from locomanip import sensors
from locomanip.core import VECTOR, Array, Sensor, State
from locomanip.robots import h1_2
from locomanip.sensors.force_estimator import MEMORY_SIZE, HandForceEstimator, Readings
from locomanip.sensors.joints import encoder_bias, joint_index, joint_torque


def arm_readings(state: State) -> Readings:
    """What the robot measures. Torques and the accelerometer are means over the step."""
    arms = joint_index(state, h1_2.ARMS)
    accelerometer = Sensor("accelerometer", h1_2.IMU, types=("site",))
    return Readings(
        (state.joint_pos + encoder_bias(state))[:, arms],
        state.joint_vel[:, arms],
        joint_torque(state, substeps=True)[..., arms].mean(1),
        sensors.orientation(state, h1_2.IMU),
        sensors.local_angular_velocity(state, h1_2.IMU),
        state.read(accelerometer, substeps=True).mean(1),
    )


@dataclass(frozen=True)
class EstimatedHandForces:
    """The estimate of the force on each hand, in N and world axes; zero at an episode's start."""

    points: tuple[str, ...] = h1_2.LOAD_SITES
    slots = VECTOR.per(h1_2.HANDS)

    def __call__(self, state: State) -> Array:
        update = state.constant(self, partial(_Update, state, self.points))
        return state.memory(self, MEMORY_SIZE, update=update)[:, :6]


class _Update:
    """Pinocchio runs on the host. It knows the nominal model, and not an episode's random one."""

    eager = True

    def __init__(self, state: State, points: tuple[str, ...]) -> None:
        self._estimator = HandForceEstimator(state.dt, points=points, model=state.model)

    def __call__(self, state: State, memory: Array) -> Array:
        on_host = (
            state.physics.numpy(rows).astype(float) for rows in (memory, *arm_readings(state))
        )
        return state.physics.asarray(self._estimator.advance(*on_host))

"""How the body is held, where it is, and what it touches."""

from dataclasses import dataclass

from locomanip import sensors
from locomanip.core import SUCCESS, Array, Sensor, State
from locomanip.maths import squared
from locomanip.sensors import ground
from locomanip.sensors.contacts import FORCE, STRONGEST


def alive(state: State) -> Array:
    """1, except on the step that fails."""
    return ~state.terminated


def failure(state: State) -> Array:
    """1 / dt on the step that fails, so that its weight is paid once, in full."""
    return state.failed / state.period


def success(state: State) -> Array:
    """1 / dt on the step that succeeds, so that its weight is paid once, in full."""
    if SUCCESS not in state.task.terminations:
        raise ValueError(
            f"{state.term} pays for the termination {SUCCESS!r}, which this task lacks. "
            "Keep that termination, or drop the reward too."
        )
    return state.succeeded / state.period


def angular_momentum(state: State) -> Array:
    """|L|² of the robot about its centre of mass, with L in kg m²/s."""
    return squared(state.read(Sensor("subtreeangmom", state.task.root, None, ("body",))))


def vertical_speed(state: State) -> Array:
    """v_z² of the base in its own axes, with v in m/s."""
    return sensors.local_linear_velocity(state, state.task.root)[:, 2] ** 2


def base_tilt(state: State) -> Array:
    """|g_xy|², with g the direction of gravity in the base's axes."""
    return squared(sensors.up(state, state.task.root)[:, :2])


def base_roll(state: State) -> Array:
    """|roll| of the base, in rad."""
    return abs(ground.roll_and_pitch(state)[:, 0])


def base_tilt_rate(state: State) -> Array:
    """|w_xy|² of the base in its own axes, with w in rad/s."""
    return squared(sensors.local_angular_velocity(state, state.task.root)[:, :2])


@dataclass(frozen=True)
class Upright:
    """exp(-|g_xy|² / width), with g the direction of gravity in the frame's axes."""

    frame: str
    width: float = 0.2

    def __call__(self, state: State) -> Array:
        return state.xp.exp(squared(sensors.up(state, self.frame)[:, :2]) / -self.width)


@dataclass(frozen=True)
class TiltRate:
    """|w_xy|² of the frame in world axes, with w in rad/s."""

    frame: str

    def __call__(self, state: State) -> Array:
        return squared(sensors.angular_velocity(state, self.frame)[:, :2])


@dataclass(frozen=True)
class NearFrame:
    """exp(-|(p - p_other - offset) / reach|²), with the base at p, in m and world axes."""

    other: str
    offset: tuple[float, float, float]
    reach: tuple[float, float, float]

    def __call__(self, state: State) -> Array:
        gap = sensors.position(state, state.task.root) - sensors.position(state, self.other)
        return state.xp.exp(-squared((gap - state.array(self.offset)) / state.array(self.reach)))


@dataclass(frozen=True)
class Touching:
    """1 if any of the parts touched during the step."""

    contacts: sensors.Contacts

    def __call__(self, state: State) -> Array:
        return (self.contacts.phase(state) < 0).any(-1)


@dataclass(frozen=True)
class Collisions:
    """The number of parts that touched during the step."""

    contacts: sensors.Contacts

    def __call__(self, state: State) -> Array:
        return self.contacts.touched(state).sum(-1)


@dataclass(frozen=True)
class HeightError:
    """|h - height|, with h the base's height over the ground's mean level, in m."""

    height: float

    def __call__(self, state: State) -> Array:
        return abs(ground.base_height(state) - self.height)


@dataclass(frozen=True)
class SelfCollision:
    """The number of physics substeps with a self-contact stronger than `force`, in N."""

    force: float = 10.0

    def __call__(self, state: State) -> Array:
        root, subtree = state.task.root, ("xbody",)
        strongest = Sensor("contact", root, root, subtree, subtree, 3, (FORCE, STRONGEST, 1))
        count = (squared(state.read(strongest, substeps=True)) > self.force**2).sum(-1)
        return count / state.task.refinement

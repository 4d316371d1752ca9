"""Where the base or another frame is, and how it is tilted."""

from dataclasses import dataclass

from locomanip.commands import standing
from locomanip.core import Array, State
from locomanip.maths import length, squared
from locomanip.sensors import ground, position, up


@dataclass(frozen=True)
class Upright:
    """exp(-|g_xy|² / width), with g the direction of gravity in the frame's axes."""

    frame: str
    width: float = 0.2

    def __call__(self, state: State) -> Array:
        return state.xp.exp(squared(up(state, self.frame)[:, :2]) / -self.width)


def base_tilt(state: State) -> Array:
    """|g_xy|², with g the direction of gravity in the base's axes."""
    return squared(up(state, state.task.root)[:, :2])


def base_roll(state: State) -> Array:
    """|roll| of the base, in rad."""
    return abs(ground.roll_and_pitch(state)[:, 0])


@dataclass(frozen=True)
class HeightError:
    """|h - height|, with h the base's height over the ground's mean level, in m."""

    height: float

    def __call__(self, state: State) -> Array:
        return abs(ground.base_height(state) - self.height)


@dataclass(frozen=True)
class StanceHeight:
    """exp(-4 |h - height|), with h the base's height over the lower ankle, plus `ankle`, in m."""

    feet: tuple[str, ...]
    height: float
    ankle: float

    def __call__(self, state: State) -> Array:
        floor = state.xp.amin(position(state, self.feet)[..., 2], -1) - self.ankle
        return state.xp.exp(-4 * abs(position(state, state.task.root)[:, 2] - floor - self.height))


@dataclass(frozen=True)
class LeanError:
    """|Δh| + per_radian |Δpitch|, in m, from the lean that the gripper's goal needs to the base."""

    lean: standing.Lean
    per_radian: float = 0.3

    def __call__(self, state: State) -> Array:
        lean, needed = self.lean, self.lean.needed(state)[:, 0]
        height = ground.base_height(state) - (lean.height - lean.drop * needed)
        pitch = ground.roll_and_pitch(state)[:, 1] - lean.pitch * needed
        return abs(height) + self.per_radian * abs(pitch)


@dataclass(frozen=True)
class NearFrame:
    """exp(-|(p - p_other - offset) / reach|²), with the base at p, in m and world axes."""

    other: str
    offset: tuple[float, float, float]
    reach: tuple[float, float, float]

    def __call__(self, state: State) -> Array:
        gap = position(state, state.task.root) - position(state, self.other)
        return state.xp.exp(-squared((gap - state.array(self.offset)) / state.array(self.reach)))


@dataclass(frozen=True)
class Wandering:
    """|(Δx, Δy, per_radian Δyaw)| of the base since it last walked, in m.

    Until it first does, that counts from the world's origin and its x axis.
    """

    per_radian: float = 0.3

    def __call__(self, state: State) -> Array:
        return length(standing.from_stance(state) * state.array((1.0, 1.0, self.per_radian)))

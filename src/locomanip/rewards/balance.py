"""Keeping still for fine work. v and w are the base's velocities in its own frame."""

from dataclasses import dataclass

from locomanip.commands import walking
from locomanip.core import Array, State, Term
from locomanip.maths import squared
from locomanip.sensors import local_angular_velocity, local_linear_velocity
from locomanip.sensors.joints import joint_index


def _twist(state: State) -> Array:
    planar = local_linear_velocity(state, state.task.root)[:, :2]
    return state.xp.hstack((planar, local_angular_velocity(state, state.task.root)))


def base_motion(state: State) -> Array:
    """At rest: 0.2 |v_xy|² + 0.5 |w|², in m/s and rad/s."""
    twist = _twist(state)
    return (0.2 * squared(twist[:, :2]) + 0.5 * squared(twist[:, 2:])) * ~walking(state)


def base_jolt(state: State) -> Array:
    """At rest: |Δv_xy|² + |Δw|² over the step."""
    now, before = state.with_previous(_twist, _twist)
    return squared(now - before) * ~walking(state)


@dataclass(frozen=True)
class LegPosture:
    """At rest: |q - q_default|² + 0.1 |Δq|² over the step, in rad."""

    joints: tuple[str, ...]

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous(self, self._offsets)
        return (squared(now) + 0.1 * squared(now - before)) * ~walking(state)

    def _offsets(self, state: State) -> Array:
        return (state.joint_pos - state.pose)[:, joint_index(state, self.joints)]


@dataclass(frozen=True)
class Blend:
    """A term in full when walking, and a share of it at rest."""

    term: Term
    at_rest: float

    def __call__(self, state: State) -> Array:
        return self.term(state) * state.xp.where(walking(state), 1.0, self.at_rest)

"""How real motors fall short of their orders."""

from dataclasses import dataclass

from locomanip.core import Array, State
from locomanip.sensors.joints import actuator_index, torque_limits


@dataclass(frozen=True)
class TorqueErrors:
    """Add unsensed torques to each joint, uniform within these shares of its motor's limit."""

    offset: float
    """Drawn once per episode."""
    jitter: float
    """Drawn in every step."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        size = len(state.task.pose)
        offset, share = state.memory(self, size), state.uniform(-self.jitter, self.jitter, size)
        if state.any(starting := state.steps == 0):
            state.put(offset, starting, state.uniform(-self.offset, self.offset, size))
        state.data("qfrc_applied")[:, state.joint_dofs] = (offset + share) * torque_limits(state)


@dataclass(frozen=True)
class ControlDelay:
    """New targets reach the joints 0 to `substeps` physics steps late.

    The joints' actuators need MuJoCo's `nsample`, of `substeps` or more.
    """

    joints: tuple[str, ...]
    substeps: int
    lasting: bool = False
    """Whether a draw lasts for the episode, rather than for a step."""
    when = "step"

    def __call__(self, state: State, mask: Array) -> None:
        late = state.xp.floor(state.uniform(0.0, self.substeps + 1.0))
        if self.lasting:
            state.put(kept := state.memory(self, 1), state.steps == 0, late)
            late = kept
        # No target is older than the episode.
        late = state.xp.minimum(late, state.steps[:, None] * state.task.substeps)
        # MuJoCo rounds a delay up to whole steps. Half a step less is safe from the clock's error.
        delay = (late - 0.5).clip(0.0, None) * state.model.opt.timestep
        state.field("actuator_delay")[:, actuator_index(state, self.joints)] = delay

"""What the commands ask for just now: the gait's phase, the gripper's pose, and a lean."""

from dataclasses import dataclass

from locomanip.commands import Gait, standing
from locomanip.commands.gripper import goal_errors, goals_in_world
from locomanip.core import AXIAL, SCALAR, VECTOR, Array, Slots, State, with_slots
from locomanip.maths import pointing, rotate, turn
from locomanip.sensors import ground, orientation, position


@dataclass(frozen=True)
class GaitClock:
    """cos 2π phase, then sin 2π phase for each foot; all zero while the clock rests."""

    gait: Gait

    def __call__(self, state: State) -> Array:
        phases = state.xp.hstack(
            (self.gait.phase(state)[:, None] + 0.25, self.gait.foot_phases(state))
        )
        return state.xp.sin(2 * state.xp.pi * phases) * self.gait.running(state)[:, None]

    def slots(self, state: State) -> Slots:
        """In the mirror, the clock is half a cycle on, unless twin feet step together."""
        feet = self.gait.feet
        offsets = dict(zip(feet, self.gait.offsets, strict=True))
        twins = {foot: state.symmetry.twin(foot, feet) or foot for foot in feet}
        shifts = {round((offsets[foot] - offsets[twin]) % 1, 6) for foot, twin in twins.items()}
        obstacle = "" if shifts in ({0}, {0.5}) else "its gait is not symmetric."
        phase = Slots(("phase",), (1 if shifts == {0} else -1,), obstacle=obstacle)
        return phase + SCALAR.per(feet)


@with_slots(VECTOR.per(("position", "pointing")))
def gripper_goal(state: State) -> Array:
    """The goal's position, in m, and the way its fingers point, both in the base's frame."""
    xp, root, (points, angles) = state.xp, state.task.root, goals_in_world(state)
    vectors = points[:, 0] - position(state, root), pointing(xp, angles[:, 0])
    back = orientation(state, root) * state.array((-1.0, 1.0, 1.0, 1.0))
    return rotate(xp, back[:, None], xp.stack(vectors, 1)).reshape(-1, 6)


@dataclass(frozen=True)
class GripperError:
    """The shift and the rotation vector from the gripper to its goal, in the stance frame."""

    gripper: str
    slots = VECTOR.per(("shift",)) + AXIAL.per(("rotation",))

    def __call__(self, state: State) -> Array:
        errors = goal_errors(state, self.gripper)[:, 0].reshape(-1, 2, 3)
        return turn(state.xp, -ground.heading(state)[:, None], errors).reshape(-1, 6)


@dataclass(frozen=True)
class NeededLean:
    """The lean that the gripper's goal needs: 0 to stand tall, and 1 for a full one."""

    lean: standing.Lean
    slots = SCALAR

    def __call__(self, state: State) -> Array:
        return self.lean.needed(state)

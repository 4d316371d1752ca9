"""Carrying something fragile to a plate, which the chip and the fruit share."""

from dataclasses import dataclass

from locomanip import sensors
from locomanip.core import Array, Reward, State, Term, Viewpoint
from locomanip.maths import length
from locomanip.robots.go2_d1 import GRIPPER
from locomanip.sensors import Contacts
from locomanip.sensors.joints import free_qpos
from locomanip.tasks.touch import station
from locomanip.tasks.touch.judging import Distance, ever, falling, handled, lasted, touches
from locomanip.tasks.touch.station import PADS, drawn, vector

SERVING, TABLE, PLATE = "serving", "serving_table", "plate"
TABLE_HEIGHT, PLATE_RADIUS = 0.25, 0.08
LIFTED = 0.06
"""A height over the table, in m, that the food's middle has to pass."""
AT_REST, CRUSH_SECONDS = 0.01, 0.02
"""In m/s and s."""
SLANTED_ARM = (0.0, 0.61, 0.32, 0.0, 0.12, 0.0)
VARIABLES = {"food_x": (0.42, 0.46)}
VIEWPOINT = Viewpoint(-130.0, -20.0, 0.85, (0.46, 0.05, 0.31))


def serve(state: State, mask: Array, food: str, height: Array) -> Array:
    """Place the table, and the food's middle this far over it. Returns the table's point."""
    at = vector(state, drawn(state, "food_x"), 0.0, TABLE_HEIGHT)
    pose = station.place(state, mask, SERVING, at)
    pose[:, 2] += height
    state.put(free_qpos(state, food), mask, pose)
    return at


def pad_forces(state: State, food: str) -> Array:
    """(worlds, substeps, pads), in N."""
    return length(Contacts(PADS, food).force(state, substeps=True))


@dataclass(frozen=True)
class Grip:
    """The force of each pad on the food, in N."""

    food: str

    def __call__(self, state: State) -> Array:
        return pad_forces(state, self.food).mean(1)


@dataclass(frozen=True)
class Crushed:
    """A pad has pressed with more than `limit`, in N, for 20 ms on end."""

    food: str
    limit: Term

    def __call__(self, state: State) -> Array:
        longest = state.memory(self, 2, 2, update=self._count)[:, 1]
        return (longest >= round(CRUSH_SECONDS / state.model.opt.timestep)).any(-1)

    def _count(self, state: State, runs: Array) -> Array:
        """For each pad, the substeps in its present run over the limit, and in its longest."""
        over = pad_forces(state, self.food) > self.limit(state)[:, None, None]
        run, longest = runs[:, 0], runs[:, 1]
        for substep in range(state.task.substeps):
            run = (run + 1) * over[:, substep]
            longest = state.xp.maximum(longest, run)
        return state.xp.stack((run, longest), 1)


@dataclass(frozen=True)
class _OfFood:
    food: str

    def _lifted(self, state: State) -> Array:
        high = sensors.position(state, self.food, PLATE)[:, 2] > LIFTED
        return ever(state, (_OfFood, self.food), high)

    def _over_plate(self, state: State) -> Array:
        return length(sensors.position(state, self.food, PLATE)[:, :2]) < PLATE_RADIUS

    def _lies(self, state: State) -> Array:
        return self._lifted(state) & touches(state, self.food, TABLE) & ~handled(state, self.food)


class Served(_OfFood):
    """The food was lifted, and has lain still and untouched on the plate for 0.5 s."""

    def __call__(self, state: State) -> Array:
        still = length(sensors.linear_velocity(state, self.food)) < AT_REST
        lies = self._lies(state) & self._over_plate(state)
        return lasted(state, self, lies & still, 0.5)


class Dropped(_OfFood):
    """It has fallen, or was lifted and now lies beside the plate."""

    def __call__(self, state: State) -> Array:
        return falling(state, self.food) | (self._lies(state) & ~self._over_plate(state))


class NotLifted(_OfFood):
    """Until the food has been lifted, the share of 60 mm that it has yet to rise."""

    def __call__(self, state: State) -> Array:
        height = sensors.position(state, self.food, PLATE)[:, 2]
        return (1 - height / LIFTED).clip(0.0, 1.0) * ~self._lifted(state)


@dataclass(frozen=True)
class GripError:
    """tanh(|f - force| / force), with f the pads' mean force on the food, in N."""

    food: str
    force: float

    def __call__(self, state: State) -> Array:
        return state.xp.tanh(abs(Grip(self.food)(state).mean(-1) / self.force - 1))


def costs(food: str, grip: float) -> dict[str, Reward]:
    """Reach, grip with about this force, in N, lift and carry."""
    return {
        "reach": Reward(Distance(GRIPPER, food), -0.2),
        "grip": Reward(GripError(food, grip), -0.1),
        "lift": Reward(NotLifted(food), -0.3),
        "carry": Reward(Distance(food, PLATE, 0.15), -0.4),
    }

"""Playing a script."""

from collections.abc import Callable
from typing import Any

import numpy as np

from locomanip.commands.reach import HORIZON
from locomanip.maths import from_euler, length, rotation_between
from locomanip.policies.pilot import plan_action
from locomanip.tasks.touch.expert.moves import GAIN, Move, Sight

NOISE, SMOOTHING = 0.001, 0.85
"""The standard deviation of its aim, in m, and the share of that error that outlasts a step."""
CLOSING = 0.005
"""The most that it narrows the width in a step, in m. The fingers are no faster."""
SLIP_CHANCE, SLIP_LEVER = 0.08, 0.12
"""Now and then it slips, which shows a learner the way back. The lever is in m per rad."""


class _Terms(dict[str, np.ndarray]):
    def __missing__(self, name: str) -> np.ndarray:
        raise ValueError(f"The expert reads the critic's term {name!r}, which this env lacks.")


class Player:
    """The scripted policy of a manipulation task. It reads `env`'s critic, not the observation.

    It follows each world's episodes by itself, and its noise comes from the world's seed.
    """

    def __init__(self, script: Callable[[Sight], list[Move]], env: Any) -> None:
        self._env = env
        if env.loop.task.controller is None:
            raise ValueError("The experts plan for the gripper, so leave out control='joints'.")
        self._script, worlds = script, env.loop.state.num_worlds
        self.move = np.zeros(worlds, int)
        """The number of the move that each world is in."""
        self._noise = np.zeros((worlds, 3))

    def __call__(self, observation: Any = None) -> np.ndarray:
        loop = self._env.loop
        state, host = loop.state, loop.physics.numpy
        critic = host(loop.critic_values()).astype(np.float64)
        see = Sight(
            _Terms({name: critic[:, at] for name, at in self._env.layout["critic"].items()})
        )
        starting = host(state.steps) == 0
        self.move[starting], self._noise[starting] = 0, 0.0
        shake = (host(state.random.draw("expert", 0, 3)) - 0.5) * (12 * (1 - SMOOTHING**2)) ** 0.5
        self._noise = SMOOTHING * self._noise + NOISE * shake

        moves = self._script(see)
        moves = [m._replace(then=i + 1 if m.then is None else m.then) for i, m in enumerate(moves)]
        ending = self._current(moves)
        self.move = np.where(ending.done, ending.then, self.move)
        move = self._current(moves)
        draws = host(state.random.draw("expert", 1, 8))
        slip = (2 * draws[:, 1:6] - 1) * ((draws[:, 0] < SLIP_CHANCE) * move.stray)[:, None]
        width = np.maximum(move.width, see.width - CLOSING)
        width = width + (2 * draws[:, 7] - 1) * (draws[:, 6] < SLIP_CHANCE) * move.fumble
        path = _path(see.target, move.point + self._noise, move.speed * state.period)
        path[:, 0] += slip[:, :3]
        rotation = _rotation(see, move, move.turn_rate * state.period, slip[:, 3:] / SLIP_LEVER)
        action = plan_action(see.values, path, rotation, width[:, None], see.values["touch"])
        return action if hasattr(self._env, "num_envs") else action[0]

    def _current(self, moves: list[Move]) -> Move:
        """Each world's own move."""
        worlds = np.arange(len(self.move))
        points, *others = zip(*moves, strict=True)
        fields = [points, *(np.broadcast_arrays(*field, worlds) for field in others)]
        return Move(*(np.stack(field)[self.move, worlds] for field in fields))


def _path(start: np.ndarray, goal: np.ndarray, most: np.ndarray) -> np.ndarray:
    points = [start]
    for _ in range(HORIZON):
        step = GAIN * (goal - points[-1])
        points.append(points[-1] + step * (most / np.maximum(length(step), most))[:, None])
    return np.stack(points[1:], 1)


def _rotation(see: Sight, move: Move, most: np.ndarray, slip: np.ndarray) -> np.ndarray:
    now = np.stack((0 * see.yaw, see.pitch, see.yaw), -1)
    step = GAIN * (np.stack((0 * see.yaw, move.pitch, move.yaw), -1) - now)
    step = step.clip(-most[:, None], most[:, None]) + np.pad(slip, ((0, 0), (1, 0)))
    return rotation_between(np, from_euler(np, now), from_euler(np, now + step))

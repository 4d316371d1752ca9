"""A planar velocity for the robot's base."""

from dataclasses import dataclass

import mujoco
import numpy as np

from locomanip.core import Array, Slots, State
from locomanip.maths import wrap
from locomanip.rendering.arrows import add_arrow
from locomanip.sensors import ground

VELOCITY = "velocity"
"""The name under which tasks hold this command, and tracking terms look for it."""
VELOCITY_SLOTS = Slots(("vx", "vy", "yaw_rate"), (1, -1, -1))


def command_size(state: State) -> Array:
    """|u_xy| + |u_yaw|, which terms compare with a threshold to tell moving from resting."""
    return state.memory(command_size, update=_command_size)


def _command_size(state: State, _: Array) -> Array:
    command = state.commands[VELOCITY]
    return state.xp.hypot(command[:, 0], command[:, 1]) + abs(command[:, 2])


@dataclass(frozen=True, kw_only=True)
class VelocityCommand:
    """Random (vx, vy, yaw rate) in the base frame, in m/s and rad/s."""

    speed: float = 1.0
    """Limit of vx and vy."""
    easiest_speed: float = 0.5
    """That limit at curriculum level 0."""
    yaw_rate: float = 0.5
    seconds: tuple[float, float] = (3.0, 8.0)
    """How long a draw lasts."""
    standing: float = 0.1
    """Share of draws that are zero. This overrides the two below."""
    straight: float = 0.2
    """Share of draws that go straight ahead, at `straight_speed` or more."""
    straight_speed: float = 0.3
    heading: float = 0.3
    """Share of draws whose yaw rate steers towards a random heading."""
    heading_gain: float = 0.5
    dead_zone: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """A draw whose vx, vy and yaw rate are all smaller than these is zero."""

    def __call__(self, state: State) -> Array:
        xp = state.xp
        # vx, vy, yaw rate, heading, steering gain
        drawn = state.memory((VelocityCommand, state.term), 5)
        if state.any(redraw := state.every(*self.seconds)):
            state.put(drawn, redraw, self._draw(state))
        error = wrap(xp, drawn[:, 3] - ground.heading(state))
        command = drawn[:, :3] * 1
        command[:, 2] += (drawn[:, 4] * error).clip(-self.yaw_rate, self.yaw_rate)
        return command

    def slots(self, state: State) -> Slots:
        """Forward, leftward and yaw rate."""
        return VELOCITY_SLOTS

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """Those of its draws."""
        limits = zip(VELOCITY_SLOTS.names, (self.speed, self.speed, self.yaw_rate), strict=True)
        return {name: (-limit, limit) for name, limit in limits}

    def draw(self, scene: mujoco.MjvScene, root: mujoco.MjData, value: np.ndarray) -> None:
        """Draw the command as arrows over the robot: green for velocity, blue for yaw rate."""
        start = root.xpos + np.array([0.0, 0.0, 0.68])
        planar = root.xmat.reshape(3, 3)[:2, :2] @ value[:2]
        arrows = ([*planar, 0.0], (0.1, 0.75, 0.3, 1)), ([0, 0, value[2] / 2], (0.15, 0.5, 1, 1))
        for vector, colour in arrows:
            add_arrow(scene, start, vector, colour)

    def _draw(self, state: State) -> Array:
        xp = state.xp
        speed = self.easiest_speed + (self.speed - self.easiest_speed) * state.curriculum
        vx, vy, yaw_rate, heading = state.uniform(-1.0, 1.0, 4).T
        shares = state.array((self.standing, self.straight, self.heading))
        standing, straight, steering = (state.uniform(0.0, 1.0, 3) < shares).T
        columns = (
            xp.where(straight, abs(vx * speed).clip(self.straight_speed, None), vx * speed),
            vy * speed * ~straight,
            yaw_rate * self.yaw_rate * ~(straight | steering),
            heading * xp.pi,
            xp.ones_like(heading) * self.heading_gain * steering,
        )
        drawn = xp.stack(columns, -1)
        standing = standing | (abs(drawn[:, :3]) < state.array(self.dead_zone)).all(-1)
        return drawn * ~standing[:, None]

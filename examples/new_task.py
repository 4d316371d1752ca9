"""A new task for the G1, registered from outside the package: it squats to a commanded height.

Importing this registers the id, so this trains on it:

    locomanip train examples.new_task:G1Squat-v0
"""

from dataclasses import dataclass, replace

import locomanip
from locomanip import observations, rewards
from locomanip.core import Array, Observation, Reward, Slots, State
from locomanip.sensors.ground import base_height

WALK = locomanip.task_of("G1Walk-v0")


@dataclass(frozen=True)
class HeightCommand:
    """A height for the pelvis, in m, drawn anew every 2 to 4 s."""

    low: float = 0.5
    high: float = 0.76

    def __call__(self, state: State) -> Array:
        height = state.memory(self, 1)
        state.put(height, state.every(2.0, 4.0), state.uniform(self.low, self.high))
        return height

    def slots(self, state: State) -> Slots:
        """One value, which a mirror leaves alone."""
        return Slots(("height",), (1,))

    def ranges(self, state: State) -> dict[str, tuple[float, float]]:
        """A slider in the browser."""
        return {"height": (self.low, self.high)}


def height_tracking(state: State) -> Array:
    """exp(-(error / 0.05 m)²)."""
    return state.xp.exp(-(((base_height(state) - state.commands["height"][:, 0]) / 0.05) ** 2))


COMMAND = {"command": Observation(observations.CurrentCommand("height"))}
KEPT = "torso_upright", "torso_rate", "self_collision", "joint_limits", "action_rate"
TASK = replace(
    WALK,
    commands={"height": HeightCommand()},
    observations={**WALK.observations, **COMMAND},
    critic_observations={**WALK.critic_observations, **COMMAND},
    rewards={
        "height": Reward(height_tracking, 3.0),
        "alive": Reward(rewards.alive, 2.0),
        **{name: WALK.rewards[name] for name in KEPT},
    },
)
locomanip.register("G1Squat-v0", TASK, max_episode_steps=500)

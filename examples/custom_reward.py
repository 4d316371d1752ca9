"""A reward of your own, and a changed weight: `python -m examples.custom_reward`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

import locomanip
from locomanip import sensors
from locomanip.core import Array, State


@dataclass(frozen=True)
class SteadyHand:
    """exp(-|a|² / width), with a the change in the hand's velocity over a step, in m/s²."""

    hand: str
    width: float = 25.0

    def __call__(self, state: State) -> Array:
        now, before = state.with_previous(self, lambda s: sensors.linear_velocity(s, self.hand))
        acceleration = (now - before) / state.dt
        return state.xp.exp(-(acceleration**2).sum(-1) / self.width)


REWARDS = {
    "steady_hand": (SteadyHand("right_wrist_yaw_link"), 0.5),  # Adds a term.
    "posture": 0.2,  # Changes a weight.
    "foot_slip": None,  # Drops a term.
}


def main(steps: int = 500) -> Counter[str]:
    """What the reference policy earns from each term."""
    env, policy = gym.make("G1Seated-v0", rewards=REWARDS), locomanip.load_policy("G1Seated-v0")
    observation, _ = env.reset(seed=0)
    earned: Any = Counter()
    for _ in range(steps):
        observation, _, terminated, truncated, info = env.step(policy(observation))
        earned.update(info["reward_terms"])
        if terminated or truncated:
            break
    return earned


if __name__ == "__main__":
    for name, total in main().most_common():
        print(f"{name:20} {total:7.2f}")

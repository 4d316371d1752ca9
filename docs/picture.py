"""Render the README's picture of the reference policy: `python docs/picture.py`."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import imageio.v2 as imageio
import numpy as np

import locomanip

SHOTS = (((0.8, 0, 0), 118, 120), ((0, 0.7, 0), 112, 165), ((-0.8, 0, 0), 126, 65))
"""Command, step and camera azimuth."""


def shot(command: tuple[float, ...], steps: int, azimuth: float) -> np.ndarray:
    """One frame of the policy under a fixed command."""
    kwargs = {"render_mode": "rgb_array", "render_size": (420, 480), "randomize": False}
    env: Any = gym.make("G1Seated-v0", command=command, **kwargs)
    policy, (observation, _) = locomanip.load_policy("G1Seated-v0"), env.reset(seed=0)
    for _ in range(steps):
        observation = env.step(policy(observation))[0]
    camera = env.unwrapped.view.camera
    camera.azimuth, camera.distance = azimuth, 2.05
    return env.render()


if __name__ == "__main__":
    picture = np.hstack([shot(*arguments) for arguments in SHOTS])
    imageio.imwrite(Path(__file__).parent / "images/g1_seated.jpg", picture, quality=90)

"""Render the docs' pictures of the reference policies: `python docs/picture.py`."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import imageio.v2 as imageio
import numpy as np

import locomanip
from locomanip.events import PickTerrain

REACHING = {
    "pose": {"left_shoulder_pitch": -1.1, "right_shoulder_roll": -0.9, "elbow": 0.6, "torso": 0.3},
    "force": [(5, 0, -28), (0, -18, 15)],
}
PICTURES = {
    "g1_seated": [
        ("G1Seated-v0", (0.8, 0, 0), 118, 120, 2.05),
        ("G1Seated-v0", (0, 0.7, 0), 112, 165, 2.05),
        ("G1Seated-v0", (-0.8, 0, 0), 126, 65, 2.05),
    ],
    "h1_2": [
        ("H12ForceStand-v0", REACHING, 150, 150, 3.0),
        ("H12Pick-v0", None, 380, 75, 3.0),
        ("H12Door-v0", None, 360, 40, 3.0),
    ],
    "go2": [
        ("Go2ArmTrack-v0", (0.7, 0, 0), 231, 110, 1.9, {"events": {"terrain": PickTerrain(7, 7)}}),
        ("Go2ArmTrack-v0", "lean", 250, 100, 1.9),
        ("Go2ArmTrack-v0", (0.4, 0, 0), 281, 140, 1.9, {"holding": "marker"}),
    ],
}
"""The arguments of each shot."""
BY_TOUCH = {
    "Go2Reorient-v1": 55,
    "Go2Insert-v1": 45,
    "Go2Valve-v0": 45,
    "Go2Chip-v0": 85,
    "Go2Fruit-v0": 70,
    "Go2ReorientInsert-v1": 150,
}
"""The step that each planner is shown at."""


def shot(
    env_id: str, command: Any, steps: int, azimuth: float, distance: float, own: Any = None
) -> np.ndarray:
    """One frame of the policy under a fixed command."""
    kwargs = {"render_mode": "rgb_array", "render_size": (420, 480), "randomize": False}
    env: Any = gym.make(env_id, command=command, **kwargs | (own or {}))
    policy, (observation, _) = locomanip.load_policy(env_id), env.reset(seed=0)
    for _ in range(steps):
        observation = env.step(policy(observation))[0]
    camera = env.unwrapped.view.camera
    camera.azimuth, camera.distance = azimuth, distance
    return env.render()


if __name__ == "__main__":
    for name, shots in PICTURES.items():
        picture = np.hstack([shot(*arguments) for arguments in shots])
        imageio.imwrite(Path(__file__).parent / f"images/{name}.jpg", picture, quality=90)
    size = {"render_size": (420, 300)}
    frames = [shot(env_id, None, steps, 100, 1.45, size) for env_id, steps in BY_TOUCH.items()]
    picture = np.vstack([np.hstack(frames[:3]), np.hstack(frames[3:])])
    imageio.imwrite(Path(__file__).parent / "images/by_touch.jpg", picture, quality=90)

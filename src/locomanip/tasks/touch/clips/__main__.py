"""Record the clips of `Go2TactileTrack-v0`: `python -m locomanip.tasks.touch.clips FILE`.

The scripted experts make them under the stage-1 policy. The file is part of that task, so
replacing the shipped one raises the task's version.
"""

from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import tyro

from locomanip.actions import plan
from locomanip.core.random import first_seed
from locomanip.policies import Expert
from locomanip.tasks.touch import station
from locomanip.tasks.touch.clips.replay import STATIONS

NAMES = sorted({*station.SCATTER.ranges, *(n for own in STATIONS.values() for n in own.variables)})


def record(env_id: str, episodes: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The variables and the steps of each episode that succeeds."""
    env: Any = gym.make_vec(
        env_id,
        episodes,
        controller="Go2ArmTrack-v0",
        autoreset_mode="disabled",
        critic_observations={"all": station.Drawn(tuple(NAMES), required=False)},
    )
    env.reset(seed=first_seed("train", list(env_id.encode())))
    variables, expert = env.state()[:, env.layout["critic"]["all"]], Expert(env)
    steps, clips, running = [], {}, np.ones(episodes, bool)
    while running.any():
        observation, _, terminated, truncated, info = env.step(action := expert())
        values = (action * plan.SCALE + plan.OFFSET)[:, : plan.TOUCH.start]
        steps.append(np.hstack((values, observation["touch"])))
        for world in np.flatnonzero(running & info["is_success"]):
            clips[world] = variables[world], np.stack(steps, 1)[world]
        running &= ~(terminated | truncated)
    return [clips[world] for world in sorted(clips)]


def main(path: Path, /, episodes: int = 24) -> None:
    """Write the clips of `episodes` tries at each task to a new .npz file."""
    clips = [(i, *clip) for i, env_id in enumerate(STATIONS) for clip in record(env_id, episodes)]
    stations, variables, steps = zip(*clips, strict=True)
    lengths = [len(own) for own in steps]
    padded = [np.pad(own, ((0, max(lengths) - len(own)), (0, 0))) for own in steps]
    with path.open("xb") as file:
        np.savez_compressed(
            file,
            version=1,
            names=NAMES,
            variables=variables,
            stations=stations,
            lengths=lengths,
            steps=np.array(padded, np.float16),
        )


if __name__ == "__main__":
    tyro.cli(main)

"""`locomanip play`."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from rich.progress import track

from locomanip.cli.score import named_policy
from locomanip.cli.tasks import own_options, refuse_to_replace
from locomanip.envs import spec_of
from locomanip.evaluation.agents import Agent, each_array
from locomanip.extras import require
from locomanip.policies import load_policy

VIDEO_SECONDS, MAX_SECONDS = 10.0, 86_400.0
VIDEO_FORMATS = (".mp4", ".mov", ".mkv", ".avi")


def play(
    env_id: str,
    /,
    *,
    policy: str | None = None,
    command: tuple[float, ...] | None = None,
    preset: str | None = None,
    video: Path | None = None,
    force: bool = False,
    options: tuple[str, ...] = (),
    seconds: float | None = None,
    seed: int = 0,
) -> None:
    """Show a policy in a window, or write a video of it.

    Args:
        env_id: The task.
        policy: An ONNX file, a Python callable as module:name, or expert. By default the reference.
        command: Hold the task's first command, as in `--command 0.5 0 0`.
        preset: Hold a command that the task knows by name, such as RE1 in H12ForceStand-v0.
        video: Write this file, such as run.mp4, instead of opening a window.
        force: Replace that file if it exists.
        options: The task's own, as in `--options holding=marker`.
        seconds: How long to play: by default 10 for a video, or until the window is closed.
        seed: Chooses the episodes.
    """
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise ValueError(f"--seconds must be above 0 and at most {MAX_SECONDS:g}, not {seconds}.")
    if video is not None and video.suffix.lower() not in VIDEO_FORMATS:
        raise ValueError(f"--video must end in one of {', '.join(VIDEO_FORMATS)}, not {video}.")
    if command and preset:
        raise ValueError("Pass --command or --preset, not both.")
    refuse_to_replace(video, force=force)
    spec, own = spec_of(env_id), own_options(env_id, options)
    agent = Agent(
        named_policy(policy) if policy else load_policy(env_id, camera=bool(own.get("camera")))
    )
    mode = "rgb_array" if video else "human"
    with gym.make(spec, command=preset or command, render_mode=mode, **agent.options | own) as env:
        fps, steps = env.metadata["render_fps"], _steps(env, agent, seed)
        if video is None:
            for _ in islice(steps, round(seconds * fps) if seconds else None):
                if not env.get_wrapper_attr("view").is_open:
                    break
            return
        require("imageio_ffmpeg", extra="viz")
        frames = max(round((seconds or VIDEO_SECONDS) * fps), 1)
        with require("imageio.v2", extra="viz").get_writer(video, fps=fps) as writer:
            for _ in track(islice(steps, frames), "Rendering", frames, transient=True):
                writer.append_data(env.render())
    print(f"Wrote {video}")


def _steps(env: Any, agent: Agent, seed: int) -> Iterator[None]:
    """Play episode after episode, pausing after each step."""
    for episode in count():
        observation, _ = env.reset(seed=None if episode else seed)
        agent.start(env, worlds=1)
        ended = False
        while not ended:
            observation, _, terminated, truncated, _ = env.step(
                np.reshape(agent(each_array(_batch, observation)), -1)
            )
            ended = terminated or truncated
            yield


def _batch(values: np.ndarray) -> np.ndarray:
    return values[np.newaxis]

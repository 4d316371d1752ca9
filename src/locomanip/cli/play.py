"""`locomanip play`."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from rich.progress import Progress

from locomanip.cli.score import named_policy
from locomanip.cli.tasks import own_options, refuse_to_replace
from locomanip.cli.video import write_video
from locomanip.core.nested import each_array
from locomanip.core.registry import spec_of
from locomanip.evaluation.agents import Agent
from locomanip.policies import load_policy
from locomanip.rendering.canvas import headless
from locomanip.rendering.endings import Endings

VIDEO_SECONDS, MAX_SECONDS = 10.0, 86_400.0
VIDEO_FORMATS = (".mp4", ".mov", ".mkv", ".avi")


def play(
    env_id: str,
    /,
    *,
    policy: str | None = None,
    command: tuple[float, ...] | None = None,
    preset: str | None = None,
    browser: bool = False,
    host: str = "127.0.0.1",
    port: int = 8080,
    video: Path | None = None,
    force: bool = False,
    options: tuple[str, ...] = (),
    seconds: float | None = None,
    seed: int = 0,
) -> None:
    """Show a policy in a window or a browser, or write a video of it.

    Args:
        env_id: The task.
        policy: An ONNX file, a Python callable as module:name, or expert. By default the reference.
        command: Hold the task's first command, as in `--command 0.5 0 0`.
        preset: Hold a command that the task knows by name.
        browser: Serve a page with controls, which is what a machine with no display does anyway.
        host: The page's address. Whoever can reach it can watch and steer.
        port: The page's port, or the next that is free.
        video: Write this file, such as run.mp4, instead of opening a window.
        force: Replace that file if it exists.
        options: The task's own, as in `--options holding=marker`.
        seconds: How long to play: by default 10 for a video, or until it is stopped.
        seed: Chooses the episodes.
    """
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise ValueError(f"--seconds must be above 0 and at most {MAX_SECONDS:g}, not {seconds}.")
    if video is not None and video.suffix.lower() not in VIDEO_FORMATS:
        raise ValueError(f"--video must end in one of {', '.join(VIDEO_FORMATS)}, not {video}.")
    if command and preset:
        raise ValueError("Pass --command or --preset, not both.")
    if browser and video:
        raise ValueError("Pass --browser or --video, not both.")
    refuse_to_replace(video, force=force)
    spec, own = spec_of(env_id), own_options(env_id, options)
    agent = Agent(
        named_policy(policy) if policy else load_policy(env_id, camera=bool(own.get("camera")))
    )
    mode = "rgb_array" if video or browser or headless() else "human"
    with gym.make(spec, command=preset or command, render_mode=mode, **agent.options | own) as env:
        seconds = seconds or (VIDEO_SECONDS if video else None)
        steps = max(round(seconds * env.metadata["render_fps"]), 1) if seconds else None
        player = _Player(env, agent, seed)
        if video:
            _film(player, steps, video)
        elif mode == "human":
            for _ in _narrated(player, steps):
                if not env.get_wrapper_attr("view").is_open:
                    break
        else:
            _serve(player, steps, host, port)


class _Player:
    """Plays episode after episode, and pauses after each step."""

    def __init__(self, env: Any, agent: Agent, seed: int) -> None:
        self.env, self._agent, self._seed, self.ended = env, agent, seed, False

    def __iter__(self) -> Iterator[None]:
        for episode in count():
            observation, _ = self.env.reset(seed=None if episode else self._seed)
            self._agent.start(self.env, worlds=1)
            self.ended = False
            while not self.ended:
                action = self._agent(each_array(lambda values: values[np.newaxis], observation))
                observation, _, terminated, truncated, _ = self.env.step(np.reshape(action, -1))
                self.ended = terminated or truncated
                yield


def _narrated(player: _Player, steps: int | None) -> Iterator[None]:
    """Its steps, with each episode's ending printed, as a page does by itself."""
    endings = Endings(player.env)
    for _ in islice(player, steps):
        endings.watch()
        yield


def _film(player: _Player, steps: int | None, path: Path) -> None:
    with Progress(transient=True) as progress:
        played = progress.track(_narrated(player, steps), steps, description="Rendering")
        write_video(path, (player.env.render() for _ in played), player.env.metadata["render_fps"])
    print(f"Wrote {path}")


def _serve(player: _Player, steps: int | None, host: str, port: int) -> None:
    from locomanip.browser import Page  # noqa: PLC0415  It needs the `viz` extra.

    with closing(Page(player.env, host, port)) as page:
        print(f"Open {page.url} in a browser. Ctrl+C stops.", flush=True)
        for _ in islice(player, steps):
            player.ended |= page.show()

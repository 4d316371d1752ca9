"""The server, and what happens between two steps of the env."""

import math
import socket
import time
from typing import Any

import viser

from locomanip.browser.controls import Readings, Sliders, paragraph
from locomanip.browser.inputs import Inputs
from locomanip.browser.stage import Stage
from locomanip.core.hooks import HasRanges
from locomanip.rendering.endings import Endings
from locomanip.rendering.views import Pace, eye_of, viewpoint_of

HOST, PORT = "127.0.0.1", 8080
STAGE_PERIOD, PANEL_PERIOD = 0.04, 0.1
"""Seconds between updates."""


class _Server(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Any page in the user's browser could otherwise ask for a public tunnel to this one."""


class Page:
    """Shows a `gym.make` env, at up to real time. Call `show` after each step.

    It shows how the last episode ended, and prints that too.

    Args:
        env: Made with `render_mode="rgb_array"`, or it has no maps and markers to show.
        host: The address to listen on. Whoever can reach it can watch and steer.
        port: The first to try.
    """

    def __init__(self, env: Any, host: str = HOST, port: int = PORT) -> None:
        if not 0 <= port < 65_000:
            raise ValueError(f"The port must be from 0 to 64999, not {port}.")
        _check_address(host)
        self._endings = Endings(env)
        env, self._server = env.unwrapped, _Server(host, port, verbose=False)
        self.url = f"http://{host}:{self._server.get_port()}"
        self._state, gui = env.loop.state, self._server.gui
        gui.configure_theme(show_logo=False, show_share_button=False)
        gui.main_panel.dock_right()
        viewpoint, camera = viewpoint_of(env.loop), self._server.initial_camera
        camera.look_at, camera.position = viewpoint.target, eye_of(viewpoint)
        camera.fov = math.radians(env.model.vis.global_.fovy)

        self._inputs = inputs = Inputs(self._server)
        self._title, self._status = env.spec.id if env.spec else "", gui.add_html("")
        self._pause = inputs.watch(gui.add_checkbox("Pause", False))
        self._new = inputs.watch(gui.add_button("New episode"))
        self._paused = self._restart = False
        self._sliders = [
            Sliders(gui, inputs, env, name, command.ranges(self._state))
            for name, command in env.loop.task.commands.items()
            if isinstance(command, HasRanges)
        ]
        self._readings, self._stage = Readings(gui, env), Stage(self._server.scene, env.loop)
        self._pace, self._steps = Pace(self._state.period), 0

    def show(self) -> bool:
        """Waits while the user has paused. Returns whether they asked for a new episode."""
        ended = self._endings.watch()
        if ended or self._is_due(PANEL_PERIOD):
            self._exchange()
        with self._server.atomic():
            if self._is_due(STAGE_PERIOD):
                self._stage.update()
            if ended or self._is_due(PANEL_PERIOD):
                self._update_panel()
        self._steps += 1
        self._pace.wait()
        while self._paused and not self._restart:
            time.sleep(PANEL_PERIOD)
            self._exchange()
        restart, self._restart = self._restart, False
        return restart

    def close(self) -> None:
        """Stop the server."""
        self._server.stop()

    def _is_due(self, seconds: float) -> bool:
        return self._paused or self._steps % max(round(seconds / self._state.period), 1) == 0

    def _exchange(self) -> None:
        """Act on the user's edits, and show what is then in force."""
        for edited, value in self._inputs.edits():
            self._paused = value if edited is self._pause else self._paused
            self._restart |= edited is self._new
            for sliders in self._sliders:
                sliders.take(edited, value)
        values = [pair for sliders in self._sliders for pair in sliders.values()]
        self._inputs.show([(self._pause, self._paused), *values])

    def _update_panel(self) -> None:
        now = f"{self._title}, {self._state.steps[0] * self._state.dt:.1f} s"
        self._status.content = paragraph(now) + paragraph(self._endings.last or "No ending yet")
        self._readings.update()


def _check_address(host: str) -> None:
    """viser would take a wrong one for a busy port, and then wait for ever."""
    if not host:
        raise ValueError(f"Name an address to listen on, such as {HOST}.")
    try:
        socket.create_server((host, 0)).close()
    except OSError as error:
        raise OSError(f"Cannot listen on {host!r}: {error.strerror}.") from None

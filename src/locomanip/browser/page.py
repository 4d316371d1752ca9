"""The server, and what happens between two steps of the env."""

import socket
import time
from html import escape
from typing import Any

import viser

from locomanip.browser.controls import Readings, Sliders
from locomanip.browser.stage import Stage
from locomanip.core.viewing import Pace

HOST, PORT = "127.0.0.1", 8080
STAGE_PERIOD, PANEL_PERIOD = 0.04, 0.1
"""Seconds between updates."""


class _Server(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Any page in the user's browser could otherwise ask for a public tunnel to this one."""


class Page:
    """Shows a `gym.make` env, at up to real time. Call `show` after each step.

    Args:
        env: Made with `render_mode="rgb_array"`, or it has no maps and markers to show.
        host: The address to listen on. Whoever can reach it can watch and steer.
        port: The first to try.
    """

    def __init__(self, env: Any, host: str = HOST, port: int = PORT) -> None:
        if not 0 <= port < 65_000:
            raise ValueError(f"The port must be from 0 to 64999, not {port}.")
        _check_address(host)
        env, self._server = env.unwrapped, _Server(host, port, verbose=False)
        self.url = f"http://{host}:{self._server.get_port()}"
        self._state, gui = env.loop.state, self._server.gui
        gui.configure_theme(show_logo=False, show_share_button=False)
        gui.main_panel.dock_right()
        height = float(env.model.body(self._state.task.root).pos[2])
        self._server.initial_camera.look_at = 0.15, 0.0, height
        self._server.initial_camera.position = 0.7 + height, -0.5 - height, 0.5 + height

        self._title, self._status = escape(env.spec.id if env.spec else ""), gui.add_html("")
        self._paused, self._restart = gui.add_checkbox("Pause", False), False
        gui.add_button("New episode").on_click(lambda _: setattr(self, "_restart", True))
        commands = self._state.task.commands
        self._sliders = [Sliders(gui, env, n) for n in commands if hasattr(commands[n], "ranges")]
        self._readings, self._stage = Readings(gui, env), Stage(self._server.scene, self._state)
        self._pace, self._steps = Pace(self._state.period), 0

    def show(self) -> bool:
        """Waits while the user has paused. Returns whether they asked for a new episode."""
        with self._server.atomic():
            if self._is_due(STAGE_PERIOD):
                self._stage.update()
            if self._is_due(PANEL_PERIOD):
                self._update_panel()
        self._steps += 1
        self._pace.wait()
        while self._paused.value and not self._restart:
            time.sleep(PANEL_PERIOD)
        restart, self._restart = self._restart, False
        return restart

    def close(self) -> None:
        """Stop the server."""
        self._server.stop()

    def _is_due(self, seconds: float) -> bool:
        return self._paused.value or self._steps % max(round(seconds / self._state.period), 1) == 0

    def _update_panel(self) -> None:
        seconds = self._state.steps[0] * self._state.dt
        self._status.content = f'<p style="margin: 0.3em 0.8em">{self._title}, {seconds:.1f} s</p>'
        self._readings.update()
        for sliders in self._sliders:
            sliders.exchange()


def _check_address(host: str) -> None:
    """viser would take a wrong one for a busy port, and then wait for ever."""
    if not host:
        raise ValueError(f"Name an address to listen on, such as {HOST}.")
    try:
        socket.create_server((host, 0)).close()
    except OSError as error:
        raise OSError(f"Cannot listen on {host!r}: {error.strerror}.") from None

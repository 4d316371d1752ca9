"""The side panel: sliders for commands, and readings of the reward terms and the displays."""

from collections import deque
from html import escape
from typing import Any

import numpy as np
import viser

from locomanip.core.displays import heat_map
from locomanip.core.task import Panel

MAP_WIDTH = 320


class Sliders:
    """They follow the task's own command until the user moves one, and then hold it."""

    def __init__(self, gui: viser.GuiApi, env: Any, name: str) -> None:
        self._env, self._name, state = env, name, env.loop.state
        command = state.task.commands[name]
        self._requests: deque[list[float] | None] = deque(maxlen=1)
        with gui.add_folder(name, expand_by_default=len(command.ranges(state)) <= 6):
            self._hold: Any = gui.add_checkbox(f"Hold {name}", not np.isnan(state.held[name]).any())
            self._sliders: list[Any] = [
                gui.add_slider(label, low, high, _step(high - low), low, marks=())
                for label, (low, high) in command.ranges(state).items()
            ]
        self._hold.on_update(self._touched)
        for slider in self._sliders:
            slider.on_update(self._touched)

    def exchange(self) -> None:
        """Pass on what the user has changed, and show the command."""
        if self._requests:
            self._env.set_command({self._name: self._requests.pop()})
        state = self._env.loop.state
        held = state.held[self._name][0]
        values = state.commands[self._name][0] if np.isnan(held).any() else held
        for slider, value in zip(self._sliders, values, strict=False):
            slider.value = float(np.clip(round(value, 3), slider.min, slider.max))

    async def _touched(self, event: Any) -> None:
        """This runs on viser's thread, so it leaves the env to `exchange`."""
        if event.client is None:
            return
        values = [min(max(slider.value, slider.min), slider.max) for slider in self._sliders]
        self._hold.value = self._hold.value or event.target is not self._hold
        self._requests.append(values if self._hold.value else None)


def _step(span: float) -> float:
    return float(10 ** np.floor(np.log10(span / 50)))


class Readings:
    """A heat map for each of the task's panels, and a bar for each reward term."""

    def __init__(self, gui: viser.GuiApi, env: Any) -> None:
        self._loop, displays = env.loop, env.loop.task.displays
        blank = np.zeros((1, 1, 3), np.uint8)
        self._maps = {
            title: (display, gui.add_image(blank, label=title, format="png"))
            for title, display in displays.items()
            if isinstance(display, Panel)
        }
        with gui.add_folder("reward per second"):
            self._rewards = gui.add_html("")

    def update(self) -> None:
        """Show the last step."""
        loop = self._loop
        for title, (panel, image) in self._maps.items():
            image.label, image.image = heat_map(loop.state, title, panel, 0, MAP_WIDTH)
        rates = loop.reward_terms[0] / loop.state.period
        rows = [*zip(loop.task.rewards, rates, strict=True), ("total", rates.sum())]
        cells = "".join(_row(name, rate) for name, rate in rows)
        style = "width: 94%; margin: 0 3%; font-size: 0.75em; font-variant-numeric: tabular-nums"
        self._rewards.content = f'<table style="{style}">{cells}</table>'


def _row(name: str, rate: float) -> str:
    """A bar's length is logarithmic, from 0.001 to 10."""
    share, colour = min(np.log10(1 + 1000 * abs(rate)) / 4, 1), "#2f9e44" if rate > 0 else "#e03131"
    bar = f'<div style="height: 0.7em; width: {share:.0%}; background: {colour}"></div>'
    return (
        f'<tr><td>{escape(name)}</td><td align="right" width="22%">{rate + 0:.3f}</td>'
        f'<td width="28%">{bar}</td></tr>'
    )

"""The side panel: sliders for commands, and readings of the reward terms and the displays."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import viser

from locomanip.browser.inputs import Inputs
from locomanip.core.task import Panel
from locomanip.rendering.displays import heat_map

MAP_WIDTH = 320
DECIMALS = 6
"""Of a held value, and of what can be typed."""


class Sliders:
    """They follow the task's own command until the user moves one, and then hold it."""

    def __init__(
        self,
        gui: viser.GuiApi,
        inputs: Inputs,
        env: Any,
        name: str,
        ranges: Mapping[str, tuple[float, float]],
    ) -> None:
        self._env, self._name, self._state = env, name, env.loop.state
        with gui.add_folder(name, expand_by_default=len(ranges) <= 6):
            self._hold = inputs.watch(gui.add_checkbox(f"Hold {name}", False))
            self._sliders = [
                inputs.watch(gui.add_slider(label, low, high, _step(high - low), low, marks=()))
                for label, (low, high) in ranges.items()
            ]
            self._refusal = gui.add_html("")
        for slider in self._sliders:
            slider.precision = DECIMALS

    def take(self, edited: Any, value: Any) -> None:
        """Act on an edit, if it is of one of these inputs. The others keep their values."""
        if not any(edited is own for own in (self._hold, *self._sliders)):
            return
        row = [
            min(max(value, slider.min), slider.max) if slider is edited else current
            for slider, current in zip(self._sliders, self._row(), strict=True)
        ]
        try:
            self._env.set_command({self._name: None if edited is self._hold and not value else row})
            self._refusal.content = ""
        except ValueError as error:  # A command's `check` may refuse what its `ranges` offer.
            self._refusal.content = paragraph(str(error))

    def values(self) -> list[tuple[Any, Any]]:
        """What each input has to show. A slider grows to take in a value beyond its ends."""
        pairs = list(zip(self._sliders, self._row(), strict=True))
        for slider, value in pairs:
            slider.min, slider.max = min(slider.min, value), max(slider.max, value)
        shown = [(slider, round(value, DECIMALS)) for slider, value in pairs]
        return [(self._hold, self._is_held()), *shown]

    def _is_held(self) -> bool:
        return not np.isnan(self._state.held[self._name]).any()

    def _row(self) -> list[float]:
        """What is held, or else the task's own command, rounded to fit the boxes."""
        if self._is_held():
            return self._state.held[self._name][0, : len(self._sliders)].tolist()
        own = zip(self._sliders, self._state.commands[self._name][0].tolist(), strict=False)
        return [_rounded(value, slider) for slider, value in own]


def _step(span: float) -> float:
    return float(10 ** np.floor(np.log10(span / 50)))


def _rounded(value: float, slider: Any) -> float:
    """To a tenth of a step, but not across an end, which may be a joint's limit."""
    rounded = round(value, 1 - round(np.log10(slider.step)))
    return min(max(rounded, min(slider.min, value)), max(slider.max, value))


def paragraph(text: str) -> str:
    """HTML that shows this text as it is."""
    return f'<p style="margin: 0.3em 0.8em; font-size: 0.875em">{escape(text)}</p>'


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

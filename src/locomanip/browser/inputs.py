"""viser's inputs, kept in step with the values that are really in force."""

from collections import deque
from html import escape
from importlib.resources import files
from typing import Any

import viser


class Inputs:
    """Hands the user's edits to the env's thread, and that thread's values to every page.

    Left to itself, viser lets a page and the server disagree for good. It does not echo an edit
    to its author, so an older value that is still on its way overwrites it there. A page that
    changes two inputs within 50 ms may send only the second. So once the edits have stopped, every
    input's value is sent again.
    """

    def __init__(self, server: viser.ViserServer) -> None:
        self._loop = server.get_event_loop()
        self._edits: deque[tuple[Any, Any]] = deque()
        self._busy = self._in_doubt = False
        script = files(__package__).joinpath("boxes.js").read_text()
        # A script runs only in a frame of its own.
        frame = f'<iframe hidden srcdoc="{escape(f"<script>{script}</script>")}"></iframe>'
        server.gui.add_html(frame)

    def watch(self, handle: Any) -> Any:
        """Collect the edits of this input, and return it."""
        listen = handle.on_click if isinstance(handle, viser.GuiButtonHandle) else handle.on_update
        listen(self._edited)
        return handle

    def edits(self) -> list[tuple[Any, Any]]:
        """Each input that was changed since the last call, with its value, oldest first."""
        edits = [self._edits.popleft() for _ in range(len(self._edits))]
        self._busy = bool(edits)
        self._in_doubt |= self._busy
        return edits

    def show(self, values: list[tuple[Any, Any]]) -> None:
        """Set all inputs, unless the user is in the middle of a drag."""
        if not self._busy:
            self._loop.call_soon_threadsafe(_write, values, self._in_doubt)
            self._in_doubt = False

    async def _edited(self, event: Any) -> None:
        if event.client is not None:
            self._edits.append((event.target, event.target.value))


def _write(values: list[tuple[Any, Any]], again: bool) -> None:
    """On viser's own thread, where no edit is taken in and nothing is sent meanwhile."""
    for handle, value in values:
        if again:  # viser sends only changes, and of these two only the last.
            handle.value = not value
        handle.value = value

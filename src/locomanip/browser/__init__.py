"""A viewer in the browser, on viser. It needs no display and no OpenGL on this machine."""

from locomanip.core.extras import require

require("viser", extra="viz")

from locomanip.browser.page import Page  # noqa: E402

__all__ = ["Page"]

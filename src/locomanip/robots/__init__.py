"""Robots and props: their models, and the names that tasks refer to."""

from importlib.resources import files

import mujoco


def compose(*parts: str) -> mujoco.MjSpec:
    """A scene of the named models in `assets/`, such as `compose("ground", "g1")`."""
    assets = files(__name__) / "assets"
    sources = {f"{part}.xml": (assets / f"{part}.xml").read_bytes() for part in parts}
    includes = "".join(f'<include file="{name}"/>' for name in sources)
    return mujoco.MjSpec.from_string(f"<mujoco>{includes}</mujoco>", include=sources)

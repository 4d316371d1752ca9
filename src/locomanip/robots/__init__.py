"""Robots and props: their models, and the names that tasks refer to."""

from importlib.resources import files

import mujoco

from locomanip.robots.servos import add_servos

__all__ = ["add_servos", "compose"]


def compose(*parts: str, lit: str) -> mujoco.MjSpec:
    """A scene of the named models in `assets/`, with a sun whose shadows follow the body `lit`."""
    assets = files(__name__) / "assets"
    sources = {f"{part}.xml": (assets / f"{part}.xml").read_bytes() for part in parts}
    includes = "".join(f'<include file="{name}"/>' for name in sources)
    spec = mujoco.MjSpec.from_string(f"<mujoco>{includes}</mujoco>", include=sources)
    spec.body(lit).add_light(
        name="sun",
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
        mode=mujoco.mjtCamLight.mjCAMLIGHT_TRACK,
        pos=(1.5, 0.0, 3.0),
        dir=(-0.5, 0.0, -1.0),  # Along an axis: a slanted sun speckles the floor with shadow.
        diffuse=(0.65, 0.63, 0.6),
    )
    return spec

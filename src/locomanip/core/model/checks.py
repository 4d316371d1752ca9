"""Refusing a model that terms would misread, or that would crash MuJoCo."""

from collections.abc import Iterable, Mapping

import mujoco
import numpy as np

_SCALAR = int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE)
POSITIVE = {"geom_size": "geom", "body_mass": "body", "body_inertia": "body"}
"""Fields that no draw may take to zero or below, with the kind of element that they are of."""


def check_robot(model: mujoco.MjModel, root: str, pose: Iterable[str]) -> None:
    """Raise unless the task's `root` and `pose` fit the model."""
    bodies = [model.body(i).name for i in range(model.nbody)]
    if root not in bodies:
        valid = ", ".join(filter(None, bodies))
        raise ValueError(f"The task's root {root!r} is not one of the bodies: {valid}.")
    scalar = [model.joint(i).name for i in range(model.njnt) if model.jnt_type[i] in _SCALAR]
    if others := [name for name in pose if name not in scalar]:
        raise ValueError(
            f"The task's pose has {', '.join(others)}, but takes only hinges and slides, and no "
            f"ball or free joint. The model has: {', '.join(filter(None, scalar))}."
        )
    if mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_SITE, root) >= 0:
        site = model.site(root)
        on_root = site.bodyid[0] == bodies.index(root)
        if not (on_root and np.allclose([*site.pos, abs(site.quat[0])], [0, 0, 0, 1])):
            raise ValueError(
                f"A site has the name of the root body {root!r}, but not its frame. Terms "
                "would read that site in place of the base, so rename it."
            )


def check_draws(
    model: mujoco.MjModel, fields: Mapping[str, np.ndarray], nominal: Mapping[str, np.ndarray]
) -> None:
    """Raise if an event has taken a size or a mass from above zero to zero or below."""
    for name in POSITIVE.keys() & fields.keys():
        if (lost := (nominal[name] > 0) & ~(fields[name] > 0)).any():
            element = getattr(model, POSITIVE[name])(int(np.argwhere(lost)[0, 1]))
            raise ValueError(
                f"An event has set {name} of {element.name or element.id!r} to "
                f"{fields[name][lost][0]:g}. It has to stay above zero."
            )

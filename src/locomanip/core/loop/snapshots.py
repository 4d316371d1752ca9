"""The format of a snapshot, and whether one fits an env."""

import re
from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS

from locomanip.physics import Array

VERSION = 2
LAST_REWARDS = "reward terms"
"""Version 1 lacks this array, and the model's fingerprint."""

_PHYSICAL = re.compile(r"opt\.|qpos|(body|jnt|dof|geom|site|actuator|eq|pair|tendon|exclude)_")
_DERIVED = re.compile(r"(weight|length|acc|M)0|bvh|aabb|rbound|simple|sameframe|dof_length")
_AUTHORED = sorted(n for n in MODEL_FIELDS if _PHYSICAL.match(n) and not _DERIVED.search(n))


def fingerprint(model: mujoco.MjModel) -> dict[str, float]:
    """A weighted sum of each field. Unlike a hash, it allows for another machine's rounding."""
    rows = {name: np.ravel(attrgetter(name)(model)) for name in _AUTHORED}
    return {name: float(row @ np.sqrt(np.arange(len(row)) + 1)) for name, row in rows.items()}


def fitting_arrays(
    snapshot: Any, live: Mapping[str, Array], model: Mapping[str, float]
) -> dict[str, np.ndarray]:
    """The snapshot's arrays, if they fit these, and a model of this fingerprint."""
    if not (isinstance(snapshot, Mapping) and {"version", "started", "arrays"} <= set(snapshot)):
        raise ValueError("This is not a snapshot: it lacks a version, `started` or `arrays`.")
    if snapshot["version"] not in (1, VERSION):
        raise ValueError(
            f"This snapshot has format version {snapshot['version']}. Upgrade locomanip to use it."
        )
    saved = {LAST_REWARDS: np.zeros(live[LAST_REWARDS].shape)} | dict(snapshot["arrays"])
    if saved[LAST_REWARDS].shape[1:] != live[LAST_REWARDS].shape[1:]:  # Rewards may differ.
        saved[LAST_REWARDS] = np.zeros(live[LAST_REWARDS].shape)
    shapes = [{(name, tuple(a.shape)) for name, a in side.items()} for side in (saved, live)]
    if misfits := sorted({name for name, _ in shapes[0] ^ shapes[1]}):
        raise ValueError(
            "The snapshot is of an env with another task, backend or number of worlds: "
            f"{', '.join(misfits[:5])} do not fit."
        )
    theirs = snapshot.get("model", {})
    if edited := [
        n for n in model if not np.isclose(theirs.get(n, model[n]), model[n], 1e-7, 1e-9)
    ]:
        raise ValueError(
            f"The snapshot is of an env with another model: {', '.join(edited[:5])} differ. "
            "Make this env with the same arguments, `edit_spec` included."
        )
    return saved

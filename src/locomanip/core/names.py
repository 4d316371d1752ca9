"""Finding model elements by name."""

import re
from collections.abc import Iterable, Mapping

import mujoco

_COUNTS = {"joint": "njnt", "actuator": "nu", "equality": "neq"}


def matching(pattern: str, names: Iterable[str], what: str) -> list[str]:
    """The names in which the regular expression is found. It is an error if there are none."""
    names = [name for name in names if name]
    if found := [name for name in names if re.search(pattern, name)]:
        return found
    raise ValueError(f"No {what} matches {pattern!r}. There are: {', '.join(names)}.")


def by_pattern(values: Mapping[str, float], joints: Iterable[str]) -> dict[str, float]:
    """A value for each joint, from the last pattern found in its name, or else zero."""
    result = dict.fromkeys(joints, 0.0)
    for pattern, value in values.items():
        result |= dict.fromkeys(matching(pattern, result, "joint"), value)
    return result


def find(model: mujoco.MjModel, kind: str, pattern: str) -> list[int]:
    """Ids of the bodies, geoms, joints, ... that match. For `dof`, those of matching joints."""
    if kind == "dof":
        joints = find(model, "joint", pattern)
        return [dof for dof, joint in enumerate(model.dof_jntid) if joint in joints]
    element = getattr(model, kind)
    names = [element(i).name for i in range(getattr(model, _COUNTS.get(kind, f"n{kind}")))]
    return [names.index(name) for name in matching(pattern, names, kind)]

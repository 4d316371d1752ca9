"""Finding model elements by name."""

import re
from collections.abc import Iterable, Mapping

import mujoco

_COUNTS = {"joint": "njnt", "equality": "neq"}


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
    """Ids of the bodies, geoms, joints, ... that match."""
    element = getattr(model, kind)
    names = [element(i).name for i in range(getattr(model, _COUNTS.get(kind, f"n{kind}")))]
    return [names.index(name) for name in matching(pattern, names, kind)]


def kind_of(field: str) -> str:
    """The kind of element that a field of `MjModel` describes, such as `joint`."""
    prefix = field.split("_", maxsplit=1)[0]
    return "joint" if prefix in ("jnt", "dof", "qpos", "qpos0") else prefix


def rows_of(model: mujoco.MjModel, field: str, element: int) -> range:
    """An element's rows in a field: a joint may have several dofs, and an actuator controls."""
    if field.startswith("dof_"):
        starts, total = model.jnt_dofadr, model.nv
    elif field.startswith("qpos"):
        starts, total = model.jnt_qposadr, model.nq
    elif field in ("actuator_ctrllimited", "actuator_ctrlrange"):
        starts, total = model.actuator_ctrladr, model.nu
    elif field in ("actuator_gear", "actuator_lengthrange"):
        starts, total = model.actuator_outadr, model.nout
    else:
        return range(element, element + 1)
    return range(*[*starts, total][element : element + 2])

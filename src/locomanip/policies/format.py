"""The policy file: an ONNX graph from raw observations to actions, with a description inside."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from locomanip.core.files import replacing

VERSION, PLANNER_VERSION = 1, 2
"""Of a file whose graph gives one action, and of one whose graph gives a plan."""
METADATA_KEY = "locomanip"
_BLANK_CHECKSUM = "0" * 64


def describe(env: Any) -> dict[str, Any]:
    """What a policy for this env reads and writes, as plain data."""
    env = env.unwrapped
    task, state = env.loop.task, env.loop.state
    sources = env.loop.observers["actor"].sources
    return {
        "version": VERSION,
        "env_id": env.spec.id,
        "dt": state.period,
        "physics_dt": state.model.opt.timestep,
        "joints": list(task.pose),
        "default_pose": list(task.pose.values()),
        "observation": [
            {
                "name": name,
                "start": span.start,
                "stop": span.stop,
                "scale": task.observations[sources[name]].scale,
                "slots": list(env.slots["actor"][name].names),
            }
            for name, span in env.layout["actor"].items()
        ],
        "action": {"name": task.action.name, **task.action.metadata(state)},
    }


def save_policy(
    path: Path | str,
    model: Any,
    env: Any,
    training: dict[str, Any],
    planner: dict[str, Any] | None = None,
) -> None:
    """Write an `onnx.ModelProto` with the env's description and an account of its training.

    A graph that plans also needs `planner`: the steps to `execute`, and the env's `options`.
    """
    metadata = describe(env) | ({"version": PLANNER_VERSION, "planner": planner} if planner else {})
    metadata |= {"training": training, "sha256": _BLANK_CHECKSUM}
    others = [(p.key, p.value) for p in model.metadata_props if p.key != METADATA_KEY]
    del model.metadata_props[:]
    for key, value in (*others, (METADATA_KEY, _json(metadata))):
        model.metadata_props.add(key=key, value=value)
    content = model.SerializeToString()
    checksum = hashlib.sha256(content).hexdigest()
    with replacing(Path(path)) as file:
        file.write(content.replace(_field(_BLANK_CHECKSUM), _field(checksum)))


def is_intact(content: bytes, checksum: str) -> bool:
    """Whether the file, with its checksum blanked, still has that checksum."""
    blanked = content.replace(_field(checksum), _field(_BLANK_CHECKSUM))
    return hashlib.sha256(blanked).hexdigest() == checksum


def _json(metadata: dict[str, Any]) -> str:
    """JSON has no word for infinity, which is the limit of an unlimited motor, but has a number."""
    return re.sub(r'("(?:\\.|[^"\\])*+")|Infinity', lambda m: m[1] or "1e999", json.dumps(metadata))


def _field(checksum: str) -> bytes:
    return f'"sha256": "{checksum}"}}'.encode()

"""Moving a policy between two tasks that differ, for it, only in the radians that actions mean."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from locomanip.core.extras import require
from locomanip.observations import last_action
from locomanip.policies.file import PolicyFile
from locomanip.policies.format import describe, save_policy


class Factors(NamedTuple):
    """What the values that a policy knows are multiplied by in an env."""

    observation: np.ndarray
    action: np.ndarray


def factors(own: dict[str, Any], env: Any) -> Factors:
    """`own` describes the env that the policy knows."""
    wanted, loop = describe(env), env.unwrapped.loop
    scales = [one["action"].get("scale") for one in (own, wanted)]
    same = all(own[part] == wanted[part] for part in ("dt", "observation"))
    if not same or own["action"] | {"scale": scales[1]} != wanted["action"] or None in scales:
        raise ValueError(
            f"A policy for {own['env_id']} cannot act in {wanted['env_id']}. The two have to "
            "observe the same, and drive the same joints."
        )
    action, spans = np.divide(*scales), env.unwrapped.layout["actor"]
    observation = np.ones(max(span.stop for span in spans.values()))
    for name, source in loop.observers["actor"].sources.items():
        if loop.task.observations[source].term is last_action:
            observation[spans[name]] = action
    return Factors(observation.astype(np.float32), action.astype(np.float32))


def transfer(source: PolicyFile, env: Any, path: Path) -> None:
    """Write the policy that sets the same joint targets in `env` as `source` does in its own."""
    onnx = require("onnx", extra="ppo")
    model, own = onnx.load(source.path), factors(source.metadata, env)
    graph, node = model.graph, onnx.helper.make_node
    outer = graph.input[0].name, graph.output[0].name
    for step in graph.node:
        for names in step.input, step.output:
            names[:] = [f"known_{name}" if name in outer else name for name in names]
    for name, values in own._asdict().items():
        graph.initializer.append(onnx.numpy_helper.from_array(values, f"{name}_factors"))
    graph.node.insert(0, node("Div", (outer[0], "observation_factors"), (f"known_{outer[0]}",)))
    graph.node.append(node("Mul", (f"known_{outer[1]}", "action_factors"), (outer[1],)))
    origin = {"transferred_from": source.metadata["env_id"]}
    save_policy(path, model, env, source.metadata["training"] | origin)

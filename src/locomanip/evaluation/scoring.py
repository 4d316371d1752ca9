"""The one function that runs a protocol, and sets the reference's figures beside the result."""

import json
from collections.abc import Mapping
from typing import Any

from locomanip.core.checks import check_count, check_seed
from locomanip.core.registry import spec_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.conditions import checked
from locomanip.evaluation.generic import protocols_of
from locomanip.evaluation.report import Report
from locomanip.evaluation.rollouts import Trial
from locomanip.policies import load_policy, scores_path

MAX_EPISODES = 1_000_000
HARMLESS_KWARGS = (
    *("observations", "critic_observations", "rewards"),
    *("policy_rate", "device", "num_threads", "compile"),
    *("camera", "flat", "control", "controller"),
)
"""What `env_kwargs` may hold. Anything else would change what a score means."""
_OF_THE_POLICY = ("observations", "critic_observations", "rewards", "flat")
"""These do not change the worlds, so the reference runs without them."""


def chosen_protocol(env_id: str, protocol: str | None) -> str:
    """The name of this protocol of the id, or of its default one."""
    protocols = protocols_of(env_id)
    protocol = protocol or next(iter(protocols))
    if protocol not in protocols:
        raise ValueError(f"{env_id} has no {protocol} protocol. It has: {', '.join(protocols)}.")
    return protocol


def evaluate(
    env_id: str,
    policy: Any = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    protocol: str | None = None,
    conditions: Mapping[str, float] | None = None,
    batched: bool = True,
    env_kwargs: Mapping[str, Any] | None = None,
    rerun_reference: bool = False,
    compile: bool = False,
) -> Report:
    """Score a policy, by default the reference, on worlds that no trainer of ours meets.

    Args:
        env_id: The task.
        policy: A callable on a NumPy batch, an object with Stable-Baselines3's `predict`, the
            path of an ONNX file, or `"expert"`. Its `reset(mask)` is called if it has one.
        episodes: How many to run; by default as many as the protocol has.
        seed: Chooses the worlds. On the CPU, a score repeats exactly.
        protocol: One of the task's, by default its first. `locomanip info ID` lists them, and
            every id has `"returns"` and `"robustness"`.
        conditions: Departures from the protocol, as in `{"delay": 0.02, "kp": 0.8}`. The report
            names them, and has no stored or paper's figures, which were taken without them.
        batched: False if the policy takes one observation at a time.
        env_kwargs: For `gym.make_vec`, such as the `observations=` that the policy needs.
        rerun_reference: Also run the reference, on the same episodes and settings, in place of
            showing its stored figures.
        compile: Compile the terms of each batch that the protocol makes, as `gym.make_vec` does.
    """
    env_id = spec_of(env_id).id
    env_kwargs = {**(env_kwargs or {}), **({"compile": True} if compile else {})}
    protocol = chosen_protocol(env_id, protocol)
    chosen = protocols_of(env_id)[protocol]
    allowed = [name for name in HARMLESS_KWARGS if name not in chosen.refuses]
    if refused := sorted(set(env_kwargs) - set(allowed)):
        raise ValueError(
            f"env_kwargs {refused} would change the protocol, so that the score could not be "
            f"compared. Allowed: {', '.join(allowed)}."
        )
    if episodes is not None:
        check_count("episodes", episodes, MAX_EPISODES)
    check_seed(seed)
    conditions = checked({} if conditions is None else conditions)

    if policy is None:
        policy = load_policy(env_id, camera=bool(env_kwargs.get("camera")))
    agent = Agent(policy, batched=batched)
    settings = agent.options | dict(env_kwargs)
    if rerun_reference:  # First, so that one that cannot run under these settings wastes no time.
        shared = {name: value for name, value in settings.items() if name not in _OF_THE_POLICY}
        theirs = evaluate(
            env_id,
            episodes=episodes,
            seed=seed,
            protocol=protocol,
            conditions=conditions,
            env_kwargs=shared,
        ).as_dict()
    else:
        theirs = {} if conditions else published(env_id, protocol)
    trial = Trial(env_id, agent, seed, settings, chosen.leaves_out, conditions)
    fields = chosen.run(trial, *([] if episodes is None else [episodes]))
    if theirs:
        fields["reference"] = theirs["metrics"]
        fields["reference_run"] = {"stored": not rerun_reference} | {
            name: theirs[name] for name in ("episodes", "seed")
        }
    fields |= {"conditions": conditions} if conditions else {"paper": chosen.paper}
    return Report(env_id=env_id, protocol=protocol, seed=seed, **fields)


def published(env_id: str, protocol: str) -> dict[str, Any]:
    """The reference policy's report, as `benchmarks/score_references.py` stored it."""
    path = scores_path(env_id)
    return json.loads(path.read_text())["protocols"].get(protocol, {}) if path else {}

"""Which protocols a task has, and the one function that runs them."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from locomanip.checks import check_count, check_seed
from locomanip.commands import FORCE, GRIPPER, HAND, POSE, TOUCH, VELOCITY
from locomanip.core import SUCCESS, Task
from locomanip.envs import spec_of, task_of
from locomanip.envs.h1_2_chores import DONE
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.chores import chore
from locomanip.evaluation.gait import gait_by_direction
from locomanip.evaluation.grid import command_grid
from locomanip.evaluation.hardware import hardware_loads
from locomanip.evaluation.manipulation import success
from locomanip.evaluation.paired import paired_trials
from locomanip.evaluation.report import Report
from locomanip.evaluation.rest import at_rest
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.touch_tracking import touch_tracking
from locomanip.evaluation.tracking import disturbed_commands, random_commands
from locomanip.evaluation.whole_body import whole_body
from locomanip.evaluation.workspace import workspace
from locomanip.policies import load_policy, scores_path
from locomanip.robots import g1, go2_d1, h1_2

MAX_EPISODES = 1_000_000
PLOTTED = ("grid", "paired", "hardware", "workspace", "touch")
"""The protocols whose reports have a picture."""
HARMLESS_KWARGS = (
    *("observations", "critic_observations", "rewards"),
    *("policy_rate", "device", "num_threads"),
    *("camera", "flat", "control", "controller"),
)
"""What `env_kwargs` may hold. Anything else would change what a score means."""
_OF_THE_POLICY = ("observations", "critic_observations", "rewards", "flat")
"""These do not change the worlds, so the reference runs without them."""


def protocols_of(task: Task) -> dict[str, Callable[..., dict[str, Any]]]:
    """The protocols that apply, with the default first. Each gives the fields of a `Report`."""
    protocols: dict[str, Callable[..., dict[str, Any]]] = {}
    if SUCCESS in task.terminations and task.time_limit:
        protocols["success"] = success
    elif TOUCH in task.commands and tuple(task.pose) == go2_d1.JOINTS:
        protocols["touch"] = touch_tracking
    elif {VELOCITY, GRIPPER} <= set(task.commands) and tuple(task.pose) == go2_d1.JOINTS:
        protocols |= {"whole_body": whole_body, "workspace": workspace}
    elif VELOCITY in task.commands:
        protocols |= {"random": random_commands, "grid": command_grid}
        if tuple(task.pose) == g1.JOINTS:
            protocols |= {"gait": gait_by_direction, "rest": at_rest}
        protocols["disturbed"] = disturbed_commands
    if {POSE, FORCE} <= set(task.commands) and tuple(task.pose) == h1_2.JOINTS:
        protocols |= {"paired": paired_trials, "hardware": hardware_loads}
    if getattr(task.commands.get(HAND), "carry", None) in DONE:
        protocols["chore"] = chore
    return protocols


def chosen_protocol(env_id: str, protocol: str | None) -> str:
    """The name of this protocol of the id, or of its default one."""
    protocols = protocols_of(task_of(env_id))
    protocol = protocol or next(iter(protocols), "default")
    if protocol not in protocols:
        valid = ", ".join(protocols) or "none that fits its commands"
        raise ValueError(f"{env_id} has no {protocol} protocol. It has: {valid}.")
    return protocol


def evaluate(
    env_id: str,
    policy: Any = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    protocol: str | None = None,
    batched: bool = True,
    env_kwargs: Mapping[str, Any] | None = None,
    rerun_reference: bool = False,
) -> Report:
    """Score a policy, by default the reference, on worlds that no trainer of ours meets.

    Args:
        env_id: The task.
        policy: A callable on a NumPy batch, an object with Stable-Baselines3's `predict`, the
            path of an ONNX file, or `"expert"`. Its `reset(mask)` is called if it has one.
        episodes: How many to run; by default as many as the protocol has.
        seed: Chooses the worlds. On the CPU, a score repeats exactly.
        protocol: One of the task's, by default its first. The G1 has `"random"`, `"grid"`,
            `"gait"`, `"rest"` and `"disturbed"`; `H12ForceStand-v0` has `"paired"` and
            `"hardware"`; `Go2ArmTrack-v0` has `"whole_body"` and `"workspace"`.
        batched: False if the policy takes one observation at a time.
        env_kwargs: For `gym.make_vec`, such as the `observations=` that the policy needs.
        rerun_reference: Also run the reference, on the same episodes and settings, in place of
            showing its stored figures.
    """
    env_id, env_kwargs = spec_of(env_id).id, env_kwargs or {}
    protocol = chosen_protocol(env_id, protocol)
    if refused := sorted(set(env_kwargs) - set(HARMLESS_KWARGS)):
        raise ValueError(
            f"env_kwargs {refused} would change the protocol, so that the score could not be "
            f"compared. Allowed: {', '.join(HARMLESS_KWARGS)}."
        )
    if episodes is not None:
        check_count("episodes", episodes, MAX_EPISODES)
    check_seed(seed)

    if policy is None:
        policy = load_policy(env_id, camera=bool(env_kwargs.get("camera")))
    agent = Agent(policy, batched=batched)
    settings = agent.options | dict(env_kwargs)
    if rerun_reference:  # First, so that one that cannot run under these settings wastes no time.
        shared = {name: value for name, value in settings.items() if name not in _OF_THE_POLICY}
        theirs = evaluate(
            env_id, episodes=episodes, seed=seed, protocol=protocol, env_kwargs=shared
        ).as_dict()
    else:
        theirs = published(env_id, protocol)
    run = protocols_of(task_of(env_id))[protocol]
    fields = run(Trial(env_id, agent, seed, settings), *([] if episodes is None else [episodes]))
    if theirs:
        fields["reference"] = theirs["metrics"]
        fields["reference_run"] = {"stored": not rerun_reference} | {
            name: theirs[name] for name in ("episodes", "seed")
        }
    return Report(env_id=env_id, protocol=protocol, seed=seed, **fields)


def published(env_id: str, protocol: str) -> dict[str, Any]:
    """The reference policy's report, as `benchmarks/score_references.py` stored it."""
    path = scores_path(env_id)
    return json.loads(path.read_text())["protocols"].get(protocol, {}) if path.exists() else {}

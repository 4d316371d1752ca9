"""Checkpoints of format 1, and the stages in older policy files, as recipes.

Their settings are flat, under today's names. Some of them are now changes to the task.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from locomanip.commands import ForceCommand, GripperWaypoints, PoseCommand, VelocityCommand
from locomanip.core.registry import entry_of
from locomanip.events import Every, Scatter, Shove
from locomanip.learning.diffusion.settings import Diffusion
from locomanip.learning.model_based.settings import ModelBased
from locomanip.learning.ppo.settings import PPO
from locomanip.learning.recipe import Stage
from locomanip.learning.settings import LearnerSettings
from locomanip.rewards import FootSlip

Flat = Mapping[str, Any]
_ADDED_REWARDS = {
    "failure": ("failure_cost", -1),
    "hand_drift": ("hand_drift", 1),
    "foot_drift": ("foot_drift", -1),
    "imbalance": ("imbalance", -1),
    "marching": ("march", 1),
    "missed_step": ("missed_step", -1),
}
"""Each had a setting of its own, with this sign."""


def upgraded(saved: dict[str, Any], env_id: str) -> dict[str, Any]:
    """A run of one stage, with the settings that it last had."""
    progress = saved.pop("progress")
    old = progress.get("settings") or progress["stages"][-1]["settings"]
    if "average" in saved:
        stage = Stage(_known(Diffusion(), old | {"demonstrations": old["episodes"]}), old["steps"])
        saved["data"] = [old["episodes"], old["samples"]]
    elif "dynamics" in saved:
        stage = _model_based_stage(old)
        saved["networks"] = networks_of(progress["parent"])
    else:
        stage = _ppo_stage(old, old["env_id"])
        warmup = stage.learner.flat()["critic_warmup"] * bool(stage.init)
        saved["course"] = {
            "level": progress["curriculum"],
            "iteration": progress["iteration"],
            "warm_until": warmup,
            "rate": old["learning_rate"],
        }
    return {
        "env_id": entry_of(old["env_id"] or env_id).id,
        "seed": old["seed"],
        "recipe": [stage.as_data()],
        "budget": stage.steps,
        "starts": [0],
        "state": saved,
        **{n: progress[n] for n in ("steps", "iteration", "seconds", "parent") if n in progress},
    }


def last_ppo_stage(training: Flat | None, env_id: str) -> Stage | None:
    """From a policy's `metadata["training"]`, of any release."""
    for stage, end in _ppo_records(training):
        own = (
            Stage.from_data(stage) if "learner" in stage else _ppo_stage(stage["settings"], env_id)
        )
        return dataclasses.replace(own, steps=max(end - stage["from_step"], 1))
    return None


def networks_of(training: Flat | None) -> dict[str, Any] | None:
    """The `Networks` and the `symmetry` with which PPO last trained it, if PPO made its actor."""
    for stage, _ in _ppo_records(training):
        flat = stage["settings"] if "learner" in stage else _ppo(stage["settings"]).flat()
        return {name: flat[name] for name in (*PPO().networks.flat(), "symmetry")}
    return None


def _ppo_records(training: Flat | None) -> Iterator[tuple[Flat, int]]:
    """Newest first, with the step at which each ended. The model-based learner keeps its actor."""
    while training:
        end = training.get("steps", 0)
        for stage in reversed(training.get("stages", ())):
            learner = stage.get("learner") or training["trainer"].rpartition("/")[2]
            if learner == PPO.NAME:
                yield stage, end
            elif learner != ModelBased.NAME:
                return
            end = stage["from_step"]
        training = training.get("parent")


def _known(settings: LearnerSettings, old: Flat) -> LearnerSettings:
    return settings.but(**{name: old[name] for name in settings.flat() if name in old})


def _ppo(old: Flat) -> LearnerSettings:
    symmetry = ("tied" if old["tied"] else "mirrored") if old["symmetry"] else "none"
    new: dict[str, Any] = {"symmetry": symmetry, "std_by_joint": dict(old["std_by_joint"])}
    if not old["curriculum"]:
        new |= {"curriculum_share": 0.0, "curriculum_term": None}
    return _known(PPO(), {**old, **new})


def _ppo_stage(old: Flat, env_id: str) -> Stage:
    task, shaping = entry_of(env_id).task, entry_of(env_id).shaping
    slips = [name for name, own in task.rewards.items() if isinstance(own.term, FootSlip)]
    rewards = dict.fromkeys([] if old["foot_slip"] else slips) | dict(old["rewards"])
    rewards |= {n: sign * old[own] for n, (own, sign) in _ADDED_REWARDS.items() if old.get(own)}
    extras = shaping.get("critic_observations", ()) if old.get("critic_extras") else ()
    changes = {
        "rewards": rewards,
        "commands": _set({name: _pace(own, old) for name, own in task.commands.items()}),
        "events": _set({name: _scale(own, old) for name, own in task.randomization.items()}),
        "critic_observations": dict.fromkeys(extras, 1.0),
        "terminations": old.get("give_up") and {"toppling": {"limit": old["give_up"]}},
        "max_episode_steps": old.get("episode_steps"),
    }
    return Stage(_ppo(old), old["steps"], _set(changes), old["init"])


def _model_based_stage(old: Flat) -> Stage:
    (own,) = entry_of(old["env_id"]).recipes[ModelBased.NAME]
    pace = {"velocity": {"seconds": old["command_seconds"]}} if "command_seconds" in old else {}
    learner = _known(ModelBased(), {**old, **old["costs"]})
    return Stage(learner, old["steps"], own.but({"commands": pace}).changes, old["init"])


def _pace(command: Any, old: Flat) -> dict[str, Any]:
    fields = {}
    if isinstance(command, VelocityCommand):
        fields["standing"] = old.get("standing")
    if isinstance(command, VelocityCommand | PoseCommand):
        fields["seconds"] = old.get("command_seconds")
    if isinstance(command, GripperWaypoints):
        fields["share"] = old.get("low_drills") or None
    if isinstance(command, ForceCommand):
        fields["chance"] = old.get("force_chance")
    return {name: value for name, value in fields.items() if value is not None}


def _scale(event: Any, old: Flat) -> dict[str, Any]:
    match event:
        case Scatter() if (spread := old.get("start_spread", 1)) != 1:
            return {"distance": event.distance * spread}
        case Shove() if (scale := old.get("shove_scale", 1)) != 1:
            return {"speed": event.speed * scale}
        case Every():
            return _set({"event": _scale(event.event, old)})
    return {}


def _set(values: Flat) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}

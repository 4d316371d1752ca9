"""Between rsl_rl's actor and a policy file, in both directions."""

from pathlib import Path
from typing import Any

import onnx
import torch
from rsl_rl.models import MLPModel

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning import migration
from locomanip.learning.networks.tactile import TactileActor
from locomanip.learning.ppo.settings import PPO
from locomanip.policies import PolicyFile, save_policy
from locomanip.policies.exporting import to_onnx


class Deployed(torch.nn.Module):
    """From raw observations to the env's actions: normaliser, network, scale and clip."""

    def __init__(self, actor: MLPModel, action_scale: float) -> None:
        super().__init__()
        self.actor = actor.as_onnx().cpu()
        self.action_scale = action_scale

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return (self.actor(observation) * self.action_scale).clip(-1.0, 1.0)


def save_actor(path: Path, actor: MLPModel, env: RslRlVecEnv, training: dict[str, Any]) -> None:
    """Write one ONNX file that needs nothing else."""
    inputs = {"observation": torch.zeros(2, actor.obs_dim)}
    save_policy(
        path, to_onnx(Deployed(actor, env.action_scale), inputs, "action"), env.env, training
    )


def export_policy(path: Path, actor: MLPModel, env: RslRlVecEnv, training: dict[str, Any]) -> None:
    """The same for an actor of PPO, with all that `import_policy` needs to go on from it."""
    kept = {
        "std": actor.distribution.log_std_param.exp().tolist(),
        "normalizer_count": int(actor.obs_normalizer.count),
    }
    save_actor(path, actor, env, training | kept)


def networks_of(policy: PolicyFile) -> dict[str, Any]:
    """The settings that give its actor."""
    if not (networks := migration.networks_of(policy.metadata.get("training"))):
        raise ValueError(f"{policy.path} was not made by our PPO, so it cannot be fine-tuned.")
    return networks


def import_policy(policy: PolicyFile, actor: MLPModel, env: RslRlVecEnv, settings: PPO) -> None:
    """Give `actor` a policy's weights, normaliser and noise."""
    theirs, training = PPO().but(**networks_of(policy)), policy.metadata["training"]
    widen = isinstance(actor, TactileActor) and theirs.networks.variant == "pooled"
    at_home = training.get("transferred_from") == env.env.spec.id
    if not (widen or at_home):
        policy.check(env.env)
    _require_fit(policy, theirs.but(variant="tactile") if widen else theirs, settings)
    state = {
        tensor.name.removeprefix("actor."): torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(policy.path).graph.initializer
    }
    state["obs_normalizer._var"] = state["obs_normalizer._std"] ** 2
    state["obs_normalizer.count"] = torch.tensor(training["normalizer_count"])
    state["distribution.log_std_param"] = torch.tensor(training["std"]).log()
    if "transferred_from" in training and not at_home:
        _absorb_factors(state, actor.obs_normalizer.eps)
    if settings.fine_tuning.new_std:
        state["distribution.log_std_param"] = actor.distribution.log_std_param.detach().clone()
    if widen:
        state = actor.widened(state)
    actor.load_state_dict({name: state[name] for name in actor.state_dict()})


def _absorb_factors(state: dict[str, torch.Tensor], eps: float) -> None:
    """Put a transfer's factors into the weights. Only the clip to the narrower range is lost."""
    seen, acted = state["observation_factors"], state["action_factors"]
    last = max(int(name.split(".")[1]) for name in state if name.startswith("mlp."))
    std = ((state["obs_normalizer._std"] + eps) * seen.abs() - eps).clip(min=0.0)
    state |= {"obs_normalizer._std": std, "obs_normalizer._var": std**2}
    state["obs_normalizer._mean"] *= seen
    state[f"mlp.{last}.weight"] *= acted[:, None]
    state[f"mlp.{last}.bias"] *= acted
    state["distribution.log_std_param"] += acted.abs().log()


def _require_fit(policy: PolicyFile, theirs: PPO, ours: PPO) -> None:
    names = ["variant", "actor", "activation", "action_scale"]
    names += ["encoder", "estimator"] * (theirs.networks.variant != "mlp")
    names += ["symmetry"] * (ours.tied and not theirs.tied)
    wanted, given = theirs.flat(), ours.flat()
    if misfits := [f"{name}={wanted[name]}" for name in names if wanted[name] != given[name]]:
        raise ValueError(f"To fine-tune {policy.path}, the recipe needs {', '.join(misfits)}.")

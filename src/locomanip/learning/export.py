"""Between rsl_rl's actor and a policy file, in both directions."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from rsl_rl.models import MLPModel

from examples.ppo.checkpoint import Progress, ancestor_settings, settings_of
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.learning.networks.tactile import TactileActor
from locomanip.learning.ppo.settings import Config
from locomanip.policies import load_policy, save_policy
from locomanip.policies.exporting import to_onnx
from locomanip.policies.file import PolicyFile


class Deployed(torch.nn.Module):
    """From raw observations to the env's actions: normaliser, network, scale and clip."""

    def __init__(self, actor: MLPModel, action_scale: float) -> None:
        super().__init__()
        self.actor = actor.as_onnx().cpu()
        self.action_scale = action_scale

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return (self.actor(observation) * self.action_scale).clip(-1.0, 1.0)


def export_policy(
    path: Path, actor: MLPModel, env: RslRlVecEnv, progress: Progress, trainer: str = Config.TRAINER
) -> None:
    """Write one ONNX file that needs nothing else, and that `import_policy` can go on from."""
    inputs = {"observation": torch.zeros(2, actor.obs_dim)}
    model = to_onnx(Deployed(actor, env.action_scale), inputs, "action")
    training = {
        "trainer": trainer,
        **asdict(progress),
        "std": actor.distribution.log_std_param.exp().tolist(),
        "normalizer_count": int(actor.obs_normalizer.count),
    }
    save_policy(path, model, env.env, training)


def network_settings(policy: PolicyFile) -> dict[str, Any]:
    """Those of the last run of PPO that the policy comes from."""
    if not (settings := ancestor_settings(policy, Config)):
        raise ValueError(
            f"{policy.path} was not made by {Config.TRAINER}, so it cannot be fine-tuned."
        )
    return settings


def import_policy(source: str, actor: MLPModel, env: RslRlVecEnv, config: Config) -> dict:
    """Give `actor` a policy's weights, normaliser and noise. Returns how that was trained."""
    policy = load_policy(source)
    widen = isinstance(actor, TactileActor) and policy.metadata.get("env_id") == "Go2ArmTrack-v0"
    if not widen:
        policy.check(env.env)
    theirs, ours = network_settings(policy), settings_of(config)
    training = policy.metadata["training"]
    shape = ["actor", "activation", "action_scale"]
    if {theirs["variant"], config.variant} != {"mlp"}:
        shape += ["encoder", "estimator"] if widen else ["variant", "encoder", "estimator"]
    if any(theirs[name] != ours[name] for name in shape):
        flags = (
            f"--{name.replace('_', '-')} {' '.join(map(str, np.ravel(theirs[name])))}"
            for name in shape
        )
        raise ValueError(f"To fine-tune {source}, pass {' '.join(flags)}.")
    if config.tied_weights and not (theirs["symmetry"] and theirs["tied"]):
        raise ValueError(
            f"The weights of {source} are not tied, so pass --no-tied to fine-tune it."
        )
    state = {
        tensor.name.removeprefix("actor."): torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(policy.path).graph.initializer
    }
    state["obs_normalizer._var"] = state["obs_normalizer._std"] ** 2
    state["obs_normalizer.count"] = torch.tensor(training["normalizer_count"])
    state["distribution.log_std_param"] = torch.tensor(training["std"]).log()
    if config.new_std:
        state["distribution.log_std_param"] = actor.distribution.log_std_param.detach().clone()
    if widen:
        state = actor.widened(state)
    actor.load_state_dict({name: state[name] for name in actor.state_dict()})
    return training

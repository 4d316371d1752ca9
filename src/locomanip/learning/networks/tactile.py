"""Stage 2's actor: the legs of stage 1, and a reflex from the error in touch to the gripper.

`python -m examples.ppo.tactile POLICY FILE` freezes such a policy as the tasks' controller.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import tyro
from rsl_rl.modules import MLP
from tensordict import TensorDict

from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.cli.errors import reporting_errors
from locomanip.core.files import replacing
from locomanip.learning.networks.pooled import PooledActor
from locomanip.learning.ppo.settings import Config
from locomanip.policies import load_policy
from locomanip.tasks.go2.arm_track import FRAMES
from locomanip.tasks.touch.controller import STAGE_1_SIZE
from locomanip.tasks.touch.levels.whole_body import NUDGES

FEELING_SCALE = (20.0, *[2.0] * 4, *[10.0] * 4)
"""For the width, the touch and its error."""
NORMALIZER_EPSILON = 0.01
"""What rsl_rl adds to each standard deviation."""


class Heads(torch.nn.Module):
    """The nudges are gains times the error, so that a touch as planned changes nothing."""

    def __init__(self, latent: int, legs: int, config: Config) -> None:
        super().__init__()
        self.legs = MLP(latent, legs, config.actor, config.activation)
        self.gains = MLP(len(FEELING_SCALE), 4 * len(NUDGES), (32, 32), config.activation)
        self.frozen = config.frozen
        for parameter in self.gains[-1].parameters():
            torch.nn.init.zeros_(parameter)

    def __getitem__(self, layer: int) -> torch.nn.Module:
        return self.legs[layer]

    def forward(self, latent: torch.Tensor) -> torch.Tensor:
        body, feeling = latent[:, : -len(FEELING_SCALE)], latent[:, -len(FEELING_SCALE) :]
        gains = self.gains(feeling).unflatten(1, (-1, 4))
        parts = {"legs": self.legs(body), "reflex": (gains * feeling[:, None, -4:].tanh()).sum(-1)}
        return torch.cat(
            [own.detach() if name == self.frozen else own for name, own in parts.items()], -1
        )


class TactileActor(PooledActor):
    """The legs do not see the touch. The normaliser and the estimator stay those of stage 1."""

    feeling_scale: torch.Tensor

    def __init__(self, config: Config, env: RslRlVecEnv, *args: Any, **kwargs: Any) -> None:
        if "touch_error" not in env.env.layout["actor"]:
            raise ValueError(f"--variant tactile is for Go2TactileTrack-v0, not {env.env.spec.id}.")
        super().__init__(config, env, *args, **kwargs)
        self.mlp = Heads(self._get_latent_dim(), env.num_actions - len(NUDGES), config)
        self.obs_normalizer.until = 0
        self.register_buffer("feeling_scale", torch.tensor(FEELING_SCALE))

    def get_latent(self, obs: TensorDict, *_: Any) -> torch.Tensor:
        feeling = obs["actor"][:, STAGE_1_SIZE:] * self.feeling_scale
        return torch.cat((super().get_latent(obs), feeling), -1)

    def widened(self, stage_1: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """This actor's own state, with a stage-1 actor's wherever that has a part."""
        state = self.state_dict()
        for name, values in stage_1.items():
            own = state.get(name.replace("mlp.", "mlp.legs."))
            if own is not None:
                own[tuple(map(slice, values.shape))] = values
        return state


def freeze(policy: str, path: Path, /) -> None:
    """Write a stage-2 policy's weights, as the manipulation tasks run them, to a new .npz file."""
    loaded = load_policy(policy)
    tensors = onnx.load(loaded.path).graph.initializer
    own = {t.name.removeprefix("actor."): onnx.numpy_helper.to_array(t) for t in tensors}
    mean, std = (own[f"obs_normalizer._{n}"][0, :STAGE_1_SIZE] for n in ("mean", "std"))
    weights: dict[str, Any] = {
        "pooling": own["pooling"],
        "mean": mean.reshape(FRAMES, -1),
        "scale": 1 / (std.reshape(FRAMES, -1) + NORMALIZER_EPSILON),
        "feeling_scale": own["feeling_scale"],
    }
    action_scale = loaded.metadata["training"]["stages"][-1]["settings"]["action_scale"]
    for name in ("estimator", "mlp.legs", "mlp.gains"):
        for layer in range(3):
            scale = action_scale if layer == 2 and name != "estimator" else 1
            for part in ("weight", "bias"):
                values = np.ascontiguousarray(own[f"{name}.{2 * layer}.{part}"].T * scale)
                weights[f"{name.removeprefix('mlp.')}_{part}_{layer}"] = values
    if path.exists():
        raise FileExistsError(f"{path} exists. Choose another name, or delete that file.")
    with replacing(path) as file:
        np.savez(file, version=1, **weights)


if __name__ == "__main__":
    with reporting_errors("tactile"):
        tyro.cli(freeze)

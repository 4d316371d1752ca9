"""Stable-Baselines3: a batch as its `VecEnv`, a policy with a privileged critic, and export."""

from collections.abc import Iterator
from itertools import repeat
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any
from unittest.mock import patch

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode

from locomanip.core.extras import require
from locomanip.core.nested import each_array
from locomanip.policies import save_policy
from locomanip.policies.foreign import check_fit, check_model, wrappers_of

require("stable_baselines3", extra="sb3")

import torch  # noqa: E402
from stable_baselines3.common.policies import MultiInputActorCriticPolicy  # noqa: E402
from stable_baselines3.common.torch_layers import MlpExtractor  # noqa: E402
from stable_baselines3.common.vec_env import VecEnv  # noqa: E402

from locomanip.policies.exporting import to_onnx  # noqa: E402


class Sb3VecEnv(VecEnv):
    """Worlds of a task, which step as a `DummyVecEnv` of `gym.make` envs would.

    Args:
        env_id: A locomanip id.
        num_envs: The number of worlds.
        **kwargs: For `gym.make_vec`.
    """

    def __init__(self, env_id: str, num_envs: int, **kwargs: Any) -> None:
        env: Any = gym.make_vec(env_id, num_envs, autoreset_mode=AutoresetMode.DISABLED, **kwargs)
        self.env, self._numpy = env, env.loop.physics.numpy
        super().__init__(num_envs, env.single_observation_space, env.single_action_space)
        self.metadata["render_fps"] = env.metadata["render_fps"]

    def reset(self) -> Any:
        observation, _ = self.env.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return each_array(self._numpy, observation)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        *results, info = self.env.step(self._actions)
        observation, reward, terminated, truncated = (each_array(self._numpy, r) for r in results)
        info = {key: values for key, values in info.items() if not key.startswith("_")}
        info = each_array(self._numpy, info) | {"TimeLimit.truncated": truncated & ~terminated}
        infos, ended = list(_by_world(info)), terminated | truncated
        if ended.any():
            for world in np.flatnonzero(ended):
                infos[world]["terminal_observation"] = each_array(itemgetter(world), observation)
            observation = each_array(self._numpy, self.env.reset(options={"reset_mask": ended})[0])
        return observation, reward.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> list[np.ndarray | None]:
        return list(self.env.render())

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """The batch's attribute, once for each index."""
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Set it on the batch."""
        self._require_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """Call the batch's method once, and repeat its result for each world."""
        self._require_all(indices)
        return [getattr(self.env, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: Any) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("The worlds share one env, so this applies to all. Leave out indices.")


def _by_world(values: Any) -> Iterator[Any]:
    """From a dict of columns to a dict per world."""
    if not isinstance(values, dict):
        return iter(values.tolist())
    columns = map(_by_world, values.values())
    rows: Iterator[Any] = zip(*columns, strict=True) if values else repeat(())
    return (dict(zip(values, row, strict=True)) for row in rows)


class AsymmetricPolicy(MultiInputActorCriticPolicy):
    """For PPO and A2C with `privileged=True`. The critic sees `critic`, and the actor all else.

    `predict` needs no `critic`, and also takes the plain rows of an env that has none.
    """

    hides_critic = True

    def __init__(self, observation_space: Any, *args: Any, **kwargs: Any) -> None:
        if "critic" not in getattr(observation_space, "spaces", ()):
            raise ValueError("AsymmetricPolicy needs an env that was made with privileged=True.")
        kwargs["share_features_extractor"] = False
        super().__init__(observation_space, *args, **kwargs)

    def make_features_extractor(self) -> Any:
        """The base class asks for the actor's, and then for the critic's."""
        space: Any = self.observation_space
        for_critic = self.features_extractor is not None
        keys = {key: own for key, own in space.items() if (key == "critic") == for_critic}
        return self.features_extractor_class(
            gym.spaces.Dict(keys), **self.features_extractor_kwargs
        )

    def obs_to_tensor(self, observation: Any) -> Any:
        keyed = observation if isinstance(observation, dict) else {"actor": observation}
        return super().obs_to_tensor(keyed)

    def _build_mlp_extractor(self) -> None:
        super()._build_mlp_extractor()
        size = self.vf_features_extractor.features_dim
        critic = MlpExtractor(size, self.net_arch, self.activation_fn, self.device)
        self.mlp_extractor.value_net = critic.value_net


def export(model: Any, path: str | PathLike[str], env: Any) -> None:
    """Write a model's actor as a policy file, with its `VecNormalize` if it has one.

    Args:
        model: Any of Stable-Baselines3's algorithms.
        path: The ONNX file to write.
        env: A `VecEnv` or a Gymnasium env, made with the arguments of training.
    """
    env = env.unwrapped
    if isinstance(env, VecEnv):
        env = env.env if isinstance(env, Sb3VecEnv) else env.get_attr("unwrapped", 0)[0]
    if env.loop.task.images:
        raise ValueError("A policy file takes one row, so a model that sees images does not fit.")
    check_model(model)
    check_fit(model, getattr(env, "single_observation_space", env.observation_space))
    kinds = [kind for kind, _ in wrappers_of(model)]
    if "VecFrameStack" in kinds or hasattr(model.policy, "lstm_actor"):
        raise ValueError(
            "A policy file keeps no state, so it can hold neither the stacked frames of "
            "VecFrameStack nor an LSTM. Give the task a `History`, or `evaluate` the model itself."
        )
    if kinds not in ([], ["VecNormalize"]):
        raise ValueError(f"A policy file can hold one VecNormalize, but not {', '.join(kinds)}.")
    rows = torch.zeros(2, env.loop.observers["actor"].values.shape[1], device=model.device)
    with patch.object(torch.distributions.Distribution, "_validate_args", False):  # Not for ONNX.
        graph = to_onnx(_Actor(model, env), {"observation": rows}, "action")
    training = {
        "trainer": f"stable_baselines3.{type(model).__name__}",
        "steps": model.num_timesteps,
    }
    save_policy(Path(path), graph, env, training)


class _Actor(torch.nn.Module):
    """From rows of raw observations to actions."""

    def __init__(self, model: Any, env: Any) -> None:
        super().__init__()
        self.policy, self.normalizer = model.policy, model.get_vec_normalize_env()
        self.shapes = {
            k: own.shape for k, own in getattr(model.observation_space, "spaces", {}).items()
        }
        self.layout = env.layout["actor"] if env.loop.task.keyed else {"actor": slice(None)}

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        if self.shapes:
            observation: Any = {
                key: self._normalized(rows[:, span].reshape(-1, *self.shapes[key]), key)
                for key, span in self.layout.items()
            }
        else:
            observation = self._normalized(rows, None)
        return self.policy._predict(observation, deterministic=True).clip(-1.0, 1.0)

    def _normalized(self, values: torch.Tensor, key: str | None) -> torch.Tensor:
        own = self.normalizer
        if not (own and own.norm_obs and (moments := own.obs_rms.get(key) if key else own.obs_rms)):
            return values
        mean, std = (
            values.new_tensor(a) for a in (moments.mean, (moments.var + own.epsilon) ** 0.5)
        )
        return ((values - mean) / std).clip(-own.clip_obs, own.clip_obs)

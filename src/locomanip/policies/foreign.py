"""What has to be known of a Stable-Baselines3 model, without importing that library."""

from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np

_HARMLESS = "VecMonitor", "VecCheckNan", "VecVideoRecorder"
_APPLIED = "VecNormalize", "VecFrameStack", "VecTransposeImage", "VecExtractDictObs"
_CHANGING = (
    gym.ObservationWrapper,
    gym.wrappers.FrameStackObservation,
    gym.wrappers.MaxAndSkipObservation,
    gym.ActionWrapper,
)


def check_model(model: Any) -> None:
    """Raise if it would not act here as it did in training, or if it reads what no robot has."""
    keys = [getattr(wrapper, "key", None) for _, wrapper in wrappers_of(model)]
    hidden = hasattr(getattr(model, "policy", model), "hides_critic")
    if "critic" in keys or (_has_critic(model) and not hidden):
        raise ValueError(
            "This actor reads the critic's observation, which no robot has. Train it without "
            "privileged=True, or as a `locomanip.adapters.sb3.AsymmetricPolicy`."
        )
    # An on-policy algorithm keeps this only under a VecNormalize, and saves it.
    raw = getattr(model, "_last_original_obs", None) if hasattr(model, "rollout_buffer") else None
    if raw is not None and model.get_vec_normalize_env() is None:
        raise ValueError(
            "This model was trained under VecNormalize, which its file does not hold. "
            "Load it with `load(path, env=VecNormalize.load(statistics, env))`."
        )
    env = _env_of(model)
    if env is not None and not getattr(env.unwrapped, "closed", False):
        clipped = env.env_is_wrapped(gym.wrappers.ClipAction)[0]  # The task clips too.
        for kind in _CHANGING[: -1 if clipped else None]:
            if env.env_is_wrapped(kind)[0]:
                raise _not_applied(f"a Gymnasium {kind.__name__}")


def check_fit(model: Any, space: gym.Space) -> None:
    """Raise if its rows are whole multiples of this space's, and nothing here stacks them."""
    own = getattr(getattr(model, "observation_space", None), "shape", None)
    if own and space.shape and "VecFrameStack" not in dict(wrappers_of(model)):
        frames, rest = divmod(np.prod(own), np.prod(space.shape))
        if frames > 1 and not rest:
            raise ValueError(
                f"The model observes {own}, and the env gives {space.shape}. If it was trained on "
                f"{frames} stacked frames, load it with `env=VecFrameStack(env, {frames})`."
            )


def wrappers_of(model: Any) -> Iterator[tuple[str, Any]]:
    """Those between the model's env and the model that change what it sees, innermost first."""
    chain, env = [], _env_of(model)
    while env is not None and "venv" in vars(env):
        chain.append(env)
        env = env.venv
    for wrapper in reversed(chain):
        kinds = [kind.__name__ for kind in type(wrapper).__mro__]
        if kind := next((own for own in kinds if own in _APPLIED), None):
            yield kind, wrapper
        elif not set(kinds) & set(_HARMLESS):
            raise _not_applied(kinds[0])


class Preprocessing:
    """Does to a batch of observations what the model's wrappers did in training."""

    def __init__(self, model: Any) -> None:
        self._wrappers = list(wrappers_of(model))
        self._keyed = any(_has_critic(wrapper.venv) for _, wrapper in self._wrappers)
        self._stacks: dict[int, np.ndarray] = {}

    def __call__(self, observation: Any, starts: np.ndarray) -> Any:
        """`starts` marks the worlds whose episode begins with this observation."""
        if self._keyed and not isinstance(observation, dict):
            observation = {"actor": observation}
        for kind, wrapper in self._wrappers:
            match kind, isinstance(observation, dict):
                case "VecNormalize", True:  # It expects every key, that of the critic too.
                    both = wrapper.normalize_obs({"critic": 0.0} | observation)
                    observation = {key: both[key] for key in observation}
                case "VecNormalize", False:
                    observation = wrapper.normalize_obs(observation)
                case "VecFrameStack", _:
                    observation = self._stacked(wrapper.stacked_obs, observation, starts)
                case "VecTransposeImage", _:
                    observation = wrapper.transpose_observations(observation)
                case "VecExtractDictObs", True:
                    observation = observation[wrapper.key]
        return observation

    def _stacked(self, own: Any, observation: Any, starts: np.ndarray) -> Any:
        """The newest frame comes last, and those from before the episode are zero."""
        if isinstance(observation, dict):
            parts = own.sub_stacked_observations
            return {k: self._stacked(parts[k], rows, starts) for k, rows in observation.items()}
        blank = np.zeros((len(observation), *own.stacked_shape), observation.dtype)
        old, axis = blank if starts.all() else self._stacks[id(own)], own.stack_dimension
        kept = np.split(old, [observation.shape[axis]], axis)[1].copy()
        kept[starts] = 0
        self._stacks[id(own)] = np.concatenate((kept, observation), axis)
        return self._stacks[id(own)]


def _env_of(model: Any) -> Any:
    return model.get_env() if hasattr(model, "get_vec_normalize_env") else None


def _not_applied(wrapper: str) -> ValueError:
    return ValueError(
        f"This model was trained under {wrapper}, which may change what it sees or does, and "
        "which cannot be applied here. Pass a function that applies it and calls the model."
    )


def _has_critic(model: Any) -> bool:
    return "critic" in getattr(getattr(model, "observation_space", None), "spaces", ())

"""What has to be known of a Stable-Baselines3 model, without importing that library."""

from typing import Any


def refuse_privileged(model: Any) -> None:
    """Its `MultiInputPolicy` gives every key to the actor."""
    if _has_critic(model) and not hasattr(getattr(model, "policy", model), "hides_critic"):
        raise ValueError(
            "This actor reads the critic's observation, which no robot has. Train it without "
            "privileged=True, or as a `locomanip.adapters.sb3.AsymmetricPolicy`."
        )


def normalized(model: Any, observation: Any) -> Any:
    """A model's normaliser is kept in the env that it trained on."""
    wrapper = getattr(model, "get_vec_normalize_env", lambda: None)()
    if wrapper is None:
        return observation
    if not _has_critic(model):
        return wrapper.normalize_obs(observation)
    keyed = observation if isinstance(observation, dict) else {"actor": observation}
    both = wrapper.normalize_obs(keyed | {"critic": 0.0})
    return {key: both[key] for key in keyed}


def _has_critic(model: Any) -> bool:
    return "critic" in getattr(getattr(model, "observation_space", None), "spaces", ())

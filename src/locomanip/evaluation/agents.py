"""One interface over the kinds of policy that users bring."""

from operator import itemgetter
from os import PathLike
from typing import Any

import numpy as np

from locomanip.core.nested import each_array
from locomanip.policies import Expert, PolicyFile, load_policy
from locomanip.policies.foreign import Preprocessing, check_fit, check_model


class Agent:
    """Acts on a NumPy batch.

    Args:
        policy: A callable, an object with Stable-Baselines3's `predict`, an ONNX path, an id,
            or `"expert"` for the task's scripted one.
        batched: False if it takes one observation at a time.
    """

    def __init__(self, policy: Any, *, batched: bool = True) -> None:
        self._scripted = isinstance(policy, str) and policy == "expert"
        stored = isinstance(policy, str | PathLike) and not self._scripted
        self.policy: Any = load_policy(policy) if stored else policy
        self.options = self.policy.options if isinstance(self.policy, PolicyFile) else {}
        """The arguments of `gym.make` that the policy is meant to run with."""
        if not (self._scripted or callable(self.policy) or hasattr(self.policy, "predict")):
            raise TypeError(
                "policy must be a callable, an object with `predict`, or the path of an ONNX file, "
                f"not {policy!r}."
            )
        check_model(self.policy)
        self._prepare = Preprocessing(self.policy)
        self._batched = batched or self._scripted
        self._memory: Any = None
        self._starts: Any = None

    @property
    def one_world_only(self) -> bool:
        """A policy that may remember, and takes no batch, must live one episode at a time."""
        return not self._batched and any(hasattr(self.policy, a) for a in ("reset", "predict"))

    def start(self, env: Any, worlds: int) -> None:
        """Get ready for new episodes in all the worlds of an env."""
        if self._scripted:
            self.policy = Expert(env)
        if isinstance(self.policy, PolicyFile):
            self.policy.check(env)
        elif hasattr(self.policy, "predict"):
            check_fit(self.policy, getattr(env, "single_observation_space", env.observation_space))
        self._memory, self._starts = None, np.zeros(worlds, bool)
        self.reset(np.ones(worlds, bool))

    def reset(self, mask: np.ndarray) -> None:
        """Tell the policy which worlds begin a new episode with the next observation."""
        self._starts = self._starts | mask
        if hasattr(self.policy, "reset"):
            self.policy.reset(mask)

    def __call__(self, observations: Any) -> np.ndarray:
        observations = self._prepare(observations, self._starts)
        if self._batched:
            actions = self._act(observations)
        else:
            rows = (each_array(itemgetter(i), observations) for i in range(len(self._starts)))
            actions = np.stack([self._act(row) for row in rows])
        self._starts = np.zeros_like(self._starts)
        return actions

    def _act(self, observation: Any) -> Any:
        if not hasattr(self.policy, "predict"):
            return self.policy(observation)
        memory = {"state": self._memory, "episode_start": self._starts}
        action, self._memory = self.policy.predict(
            observation, deterministic=True, **({} if self._memory is None else memory)
        )
        return action

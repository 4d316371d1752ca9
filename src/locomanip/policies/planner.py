"""Running a policy file that plans many steps at once, and follows the plan for some of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from locomanip.policies.file import PolicyFile, on_host
from locomanip.policies.pilot import plan_action


class Planner(PolicyFile):
    """Maps a dict of observations to an action, or a batch to a batch.

    The graph has an input per key, of shape (batch, frames, ...). It gives (batch, steps, 7 or 11):
    the offset from the present target, the sum of the rotation vectors so far, the width, and
    perhaps the touch.

    It also knows an episode's first observation by itself. In the default autoreset mode, the call
    after `reset(mask)` still gets the last observation of the old episode.
    """

    def _prepare(self) -> None:
        self._shapes = {own.name: tuple(own.shape[1:]) for own in self.session.get_inputs()}
        self._execute: int = self.metadata["planner"]["execute"]
        self.options = self.metadata["planner"]["options"]
        self.reset()

    def reset(self, mask: np.ndarray | None = None) -> None:
        """Forget the history and the plan of the masked worlds, or of all."""
        if mask is None or (mask := on_host(mask)).all():
            self._steps = np.zeros(0, int)
        elif len(self._steps):
            if np.shape(mask) != self._steps.shape:
                raise ValueError(
                    f"The mask must have shape {self._steps.shape}, not {np.shape(mask)}."
                )
            self._steps[np.asarray(mask, bool)] = 0

    def __call__(self, observation: Mapping[str, Any]) -> np.ndarray:
        items = observation.items() if isinstance(observation, Mapping) else ()
        observation = {key: on_host(value) for key, value in items if key != "critic"}
        if single := np.ndim(observation.get("target", 0)) == 1:
            observation = {key: value[None] for key, value in observation.items()}
        self._remember(observation)
        ages, worlds = self._steps % self._execute, np.arange(len(self._steps))
        if (due := ages == 0).any():
            self._replan(due, observation["target"])
        self._steps += 1
        horizon = self._plans.shape[1]
        ahead = self._plans[
            worlds[:, None], np.minimum(ages[:, None] + np.arange(horizon), horizon - 1)
        ]
        step = ahead[:, 0]
        felt = observation.get("touch", np.zeros((len(step), 4)))
        touch = step[:, 7:] if step.shape[1] > 7 else felt
        action = plan_action(observation, ahead[..., :3], step[:, 3:6], step[:, 6:7], touch)
        return action[0] if single else action

    def _check_observations(self, env: Any) -> None:
        space = getattr(env, "single_observation_space", env.observation_space)
        self._require({key: own.shape for key, own in getattr(space, "spaces", {}).items()})
        given = env.loop.task.observations
        for term in self.metadata["observation"]:
            name, scale = term["name"], term["scale"]
            if name in {*self._shapes, "touch"} & set(given) and given[name].scale != scale:
                raise ValueError(
                    f"{self.path.name} observes {name!r} at a scale of {scale:g}, but the env "
                    f"gives it at {given[name].scale:g}."
                )

    def _require(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        for key, (_, *shape) in self._shapes.items():
            if shapes.get(key) != tuple(shape):
                given = f"shape {shapes[key]}" if key in shapes else "none"
                camera = self.options.get("camera", False)
                raise ValueError(
                    f"{self.path.name} observes a dict with {key!r} of shape {tuple(shape)}, but "
                    f"got {given}. It is for {self.metadata['env_id']} with camera={camera}."
                )

    def _remember(self, observation: Mapping[str, Any]) -> None:
        self._require({key: value.shape[1:] for key, value in observation.items()})
        worlds = len(observation["target"])
        if not len(self._steps):
            self._steps = np.zeros(worlds, int)
            self._frames = {
                key: np.zeros((worlds, *shape), np.uint8 if key == "image" else np.float32)
                for key, shape in self._shapes.items()
            }
            self._plans = np.zeros((worlds, *self.session.get_outputs()[0].shape[1:]))
        if worlds != len(self._steps):
            raise ValueError(
                f"The planner is following {len(self._steps)} worlds, not {worlds}. Call reset()."
            )
        self._steps[_starting(observation)] = 0
        for key, frames in self._frames.items():
            frames[:, :-1], frames[:, -1] = frames[:, 1:].copy(), observation[key]
            frames[self._steps == 0] = frames[self._steps == 0, -1:]

    def _replan(self, due: np.ndarray, target: np.ndarray) -> None:
        """Keep the positions in the world, and the rotations step by step."""
        plans = self.session.run(None, {key: own[due] for key, own in self._frames.items()})[0]
        plans[..., :3] += np.asarray(target)[due, None, :3]
        plans[..., 3:6] = np.diff(plans[..., 3:6], axis=1, prepend=0)
        self._plans[due] = plans


def _starting(observation: Mapping[str, np.ndarray]) -> np.ndarray:
    """Only then is the target exactly at the gripper, and the base exactly at the origin."""
    at_gripper = observation["target"] == observation.get("pose", np.nan)
    return at_gripper.all(-1) | (observation["base"] == 0).all(-1)

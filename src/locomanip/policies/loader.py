"""Running a policy file, with no torch."""

import os
import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from locomanip.core.registry import entry_of, env_ids, task_of
from locomanip.policies.file import PolicyFile, on_host, open_file
from locomanip.policies.format import describe
from locomanip.policies.planner import Planner

_FLOATS = {"tensor(float)": "f4", "tensor(double)": "f8", "tensor(float16)": "f2"}


class Policy(PolicyFile):
    """Maps one row of observations to an action, or a batch to a batch."""

    def _prepare(self) -> None:
        inputs, outputs = self.session.get_inputs(), self.session.get_outputs()
        if len(inputs) != 1:
            names = ", ".join(own.name for own in inputs)
            raise ValueError(
                f"{self.path} has the inputs {names}, but a policy file has one, the observation. "
                "If the others are a recurrent state, such as an LSTM's, run it from an object of "
                "your own that keeps the state and has `reset(mask)`. `evaluate` takes that."
            )
        if len(inputs[0].shape) not in (1, 2) or inputs[0].type not in _FLOATS:
            raise ValueError(
                f"{self.path} must take floats of shape (batch, observation), "
                f"not a {inputs[0].type} of shape {inputs[0].shape}."
            )
        self._input, self._dtype = inputs[0].name, _FLOATS[inputs[0].type]
        *batch, self._size = inputs[0].shape
        self._batch = batch[0] if batch else 0
        # Exporters add values, deviations and probabilities, and do not all put them last.
        named = [own for own in outputs if re.search(r"(^|_)actions?$", own.name, re.IGNORECASE)]
        self._output = (named or outputs)[0].name

    def __call__(self, observation: Any) -> np.ndarray:
        """Of a dict of observations, `critic` is never used."""
        if isinstance(observation, dict):
            observation = observation["actor"] if "actor" in observation else self._row(observation)
        rows = on_host(observation).astype(self._dtype, copy=False)
        if rows.ndim not in (1, 2) or (
            isinstance(self._size, int) and rows.shape[-1] != self._size
        ):
            raise ValueError(
                f"{self.path.name} takes observations of shape ({self._size},) or "
                f"(batch, {self._size}), not {rows.shape}."
            )
        return self._actions(rows[None])[0] if rows.ndim == 1 else self._actions(rows)

    def reset(self, mask: np.ndarray | None = None) -> None:
        """Call this where episodes end. A feed-forward policy has nothing to forget."""

    def _check_observations(self, env: Any) -> None:
        own, wanted = self.metadata, describe(env)
        if own["observation"] != wanted["observation"]:
            raise ValueError(
                f"{self.path} observes {_layout(own)}, but the env gives {_layout(wanted)}. "
                "Make the env with the `observations=` that the policy was trained on."
            )

    def _row(self, observation: dict[str, Any]) -> np.ndarray:
        """What the env would give with `flat=True`."""
        names = [term["name"] for term in self.metadata.get("observation", ())]
        if not names or not set(names) <= set(observation):
            raise ValueError(
                f"{self.path.name} does not take the keys {', '.join(observation)}. "
                "For one row of observations, make the env with flat=True."
            )
        batch = np.shape(observation[names[0]])[:-1]
        return np.concatenate(
            [on_host(observation[name]).reshape(*batch, -1) for name in names], -1
        )

    def _actions(self, rows: np.ndarray) -> np.ndarray:
        """Most exporters fix the batch size by default, and some leave its axis out."""
        if not isinstance(self._batch, int) or self._batch == len(rows):
            return self._run(rows)
        if not self._batch:
            return np.stack([self._run(row).ravel() for row in rows])
        padded = np.pad(rows, ((0, -len(rows) % self._batch), (0, 0)))
        batches = padded.reshape(-1, self._batch, rows.shape[1])
        return np.concatenate([self._run(batch) for batch in batches])[: len(rows)]

    def _run(self, rows: np.ndarray) -> np.ndarray:
        actions = self.session.run([self._output], {self._input: rows})[0]
        return actions.astype(np.float32, copy=False)


def load_policy(source: str | PathLike[str], *, camera: bool = False) -> PolicyFile:
    """The reference policy of an id, or the policy in an ONNX file.

    With `camera`, it is the id's reference that sees through the wrist camera.
    """
    if (env_id := os.fspath(source).rpartition(":")[2]) in env_ids():
        if not (path := reference_path(env_id, camera=camera)):
            kind = " for the camera" * camera
            raise FileNotFoundError(
                f"{env_id} has no reference policy{kind}. Pass one of your own, such as the "
                f"runs/{env_id}/policy.onnx that `locomanip train` writes."
            )
    elif not (path := Path(source).expanduser()).is_file():
        raise FileNotFoundError(f"{path} is not a file, nor one of the ids {', '.join(env_ids())}.")
    opened = open_file(path)
    return Planner(opened) if "planner" in opened.metadata else Policy(opened)


def reference_path(env_id: str, *, camera: bool = False) -> Path | None:
    """Where an id's reference policy lies, if it has one."""
    return _stored(task_of(env_id).policies_of or env_id, f"{'-camera' * camera}.onnx")


def scores_path(env_id: str) -> Path | None:
    """Where that policy's published scores on this id lie, as JSON."""
    return _stored(env_id, ".json")


def _stored(env_id: str, ending: str) -> Path | None:
    entry = entry_of(env_id)
    path = entry.reference and entry.reference / f"{entry.id}{ending}"
    return path if path and path.exists() else None


def _layout(metadata: dict[str, Any]) -> str:
    terms = metadata["observation"]
    return ", ".join(f"{t['name']}[{t['stop'] - t['start']}]*{t['scale']:g}" for t in terms)

"""Running a policy file, with no torch."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from locomanip.envs import env_ids, task_of
from locomanip.policies.format import METADATA_KEY, VERSION, describe, is_intact

MAX_BYTES = 2**31
"""ONNX's own limit for a model in one file."""
_REFERENCES = Path(__file__).parent / "reference"


class Policy:
    """Maps one observation to an action, or a batch to a batch."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path} is larger than 2 GiB, so it is not a policy file.")
        self.path, content = path, path.read_bytes()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More would spin on the cores that physics needs.
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
            text = self._session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "{}")
            self.metadata: dict[str, Any] = json.loads(text)
            """The layout, gains and training history. Empty if the file was made elsewhere."""
        except Exception as error:  # onnxruntime's errors have no base class of their own.
            raise ValueError(f"{path} is damaged, or is not a whole ONNX model: {error}") from None
        if self.metadata and not is_intact(content, self.metadata.get("sha256", "")):
            raise ValueError(
                f"{path} is damaged: it does not match its checksum. "
                "If you edited it on purpose, write it again with `save_policy`."
            )
        if (version := self.metadata.get("version", VERSION)) > VERSION:
            raise ValueError(f"{path} has format version {version}. Upgrade locomanip to load it.")

        inputs = self._session.get_inputs()
        if len(inputs) != 1 or len(inputs[0].shape) != 2 or inputs[0].type != "tensor(float)":
            raise ValueError(f"{path} must have one float32 input, of shape (batch, observation).")
        self._input = inputs[0].name
        self._batch, self._size = inputs[0].shape

    def __call__(self, observation: Any) -> np.ndarray:
        """Of a dict of observations, only `actor` is used."""
        if isinstance(observation, dict):
            observation = observation["actor"]
        rows = np.asarray(observation, np.float32)
        if rows.ndim not in (1, 2) or (
            isinstance(self._size, int) and rows.shape[-1] != self._size
        ):
            raise ValueError(
                f"{self.path.name} takes observations of shape ({self._size},) or "
                f"(batch, {self._size}), not {rows.shape}."
            )
        if rows.ndim == 1:
            return self._run(rows[None])[0]
        if self._batch == 1:  # Most exporters fix the batch size by default.
            return np.concatenate([self._run(row) for row in rows[:, None]])
        return self._run(rows)

    def reset(self, mask: np.ndarray | None = None) -> None:
        """Call this where episodes end. A feed-forward policy has nothing to forget."""

    def check(self, env: Any) -> None:
        """Raise if this policy was made for another id or other observations than `env`'s."""
        if not self.metadata:
            return
        own, wanted = self.metadata, describe(env)
        if own["env_id"] not in (wanted["env_id"], env.unwrapped.loop.task.policies_of):
            raise ValueError(
                f"{self.path} is a policy for {own['env_id']}, not {wanted['env_id']}."
            )
        if not np.isclose(own["dt"], wanted["dt"]):
            raise ValueError(
                f"{self.path} acts at {1 / own['dt']:g} Hz, but the env at {1 / wanted['dt']:g} Hz."
            )
        if own["observation"] != wanted["observation"]:
            raise ValueError(
                f"{self.path} observes {_layout(own)}, but the env gives {_layout(wanted)}. "
                "Make the env with the `observations=` that the policy was trained on."
            )

    def _run(self, rows: np.ndarray) -> np.ndarray:
        return self._session.run(None, {self._input: rows})[0]


def load_policy(source: str | PathLike[str]) -> Policy:
    """The reference policy of an id, or the policy in an ONNX file."""
    if (env_id := str(source).rpartition(":")[2]) in env_ids():
        if not reference_path(env_id).exists():
            raise FileNotFoundError(f"{env_id} has no reference policy. Pass one of your own.")
        return Policy(reference_path(env_id))
    if not (path := Path(source).expanduser()).is_file():
        raise FileNotFoundError(f"{path} is not a file, nor one of the ids {', '.join(env_ids())}.")
    return Policy(path)


def reference_path(env_id: str) -> Path:
    """Where an id's reference policy lies, if it has one."""
    return _REFERENCES / f"{task_of(env_id).policies_of or env_id}.onnx"


def scores_path(env_id: str) -> Path:
    """Where that policy's published scores on this id lie, as JSON."""
    return _REFERENCES / f"{env_id}.json"


def _layout(metadata: dict[str, Any]) -> str:
    terms = metadata["observation"]
    return ", ".join(f"{t['name']}[{t['stop'] - t['start']}]*{t['scale']:g}" for t in terms)

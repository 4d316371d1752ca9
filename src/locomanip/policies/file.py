"""Opening and checking a policy file, with no torch."""

import json
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime

from locomanip.policies.format import METADATA_KEY, PLANNER_VERSION, describe, is_intact
from locomanip.policies.kinds import other_kind

MAX_BYTES = 2**31
"""ONNX's own limit for a model in one file."""
_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"


class Opened(NamedTuple):
    """A graph that is ready to run, and its description."""

    path: Path
    session: onnxruntime.InferenceSession
    metadata: dict[str, Any]


def open_file(path: Path) -> Opened:
    """Raise unless the file is whole, and of a format that this release knows."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than 2 GiB, so it is not a policy file.")
    content = path.read_bytes()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More would spin on the cores that physics needs.
    options.log_severity_level = 4
    # torch puts the weights in a file beside the graph.
    options.add_session_config_entry(_WEIGHTS_FOLDER, str(path.absolute().parent))
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        text = session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "{}")
        metadata = json.loads(text)
    except Exception as error:  # onnxruntime's errors have no base class of their own.
        if kind := other_kind(content):
            raise ValueError(f"{path} is not ONNX, but {kind}") from None
        if names := set(re.findall(rb"\n\x08location\x12.([^\0-\x1f]+)", content, re.DOTALL)):
            weights = ", ".join(sorted(name.decode(errors="replace") for name in names)[:3])
            raise ValueError(
                f"{path} keeps its weights in {weights}, which must lie whole beside it: {error}"
            ) from None
        raise ValueError(f"{path} is damaged, or is not a whole ONNX model: {error}") from None
    if metadata and not is_intact(content, metadata.get("sha256", "")):
        raise ValueError(
            f"{path} is damaged: it does not match its checksum. "
            "If you edited it on purpose, write it again with `save_policy`."
        )
    if (version := metadata.get("version", 1)) > PLANNER_VERSION:
        raise ValueError(f"{path} has format version {version}. Upgrade locomanip to load it.")

    return Opened(path.absolute(), session, metadata)


class PolicyFile(ABC):
    """What `load_policy` returns: a callable from an observation, or a batch, to NumPy actions."""

    def __init__(self, opened: Opened) -> None:
        self.path, self.session = opened.path, opened.session
        self.metadata = opened.metadata
        """The layout, gains and training history. Empty if the file was made elsewhere."""
        self.options: dict[str, Any] = {}
        """The arguments of `gym.make` that it is meant to run with."""
        self._prepare()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens the file again, and remembers no episode."""
        return _reopened, (type(self), self.path)

    @abstractmethod
    def __call__(self, observation: Any) -> np.ndarray: ...

    @abstractmethod
    def reset(self, mask: np.ndarray | None = None) -> None:
        """Call this where episodes end, in any autoreset mode."""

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
        self._check_observations(env.unwrapped)
        scales = [one["action"].get("scale", ()) for one in (own, wanted)]
        comparable = own["env_id"] == wanted["env_id"] and len(scales[0]) == len(scales[1])
        if comparable and not np.allclose(*scales):
            raise ValueError(
                f"{self.path} was trained with other ranges of actions than {own['env_id']} has."
            )

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _check_observations(self, env: Any) -> None: ...


def on_host(values: Any) -> np.ndarray:
    """An array, or a tensor from any device."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def _reopened(kind: type[PolicyFile], path: Path) -> PolicyFile:
    return kind(open_file(path))

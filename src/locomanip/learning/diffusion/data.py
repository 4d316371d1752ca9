"""From a Minari dataset to windows of past observations and coming targets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gymnasium as gym
import minari
import numpy as np
import torch

from locomanip.actions import plan
from locomanip.core.registry import spec_of, task_of
from locomanip.learning.diffusion.settings import Diffusion, Plans

Batch = dict[str, torch.Tensor]


def open_dataset(name: str) -> minari.MinariDataset:
    """By its Minari id, or by its folder."""
    given = Path(name).expanduser()
    for folder in given / "data", given, minari.storage.get_dataset_path(name) / "data":
        if (folder / "metadata.json").is_file():
            with _reading(folder):
                return minari.MinariDataset(folder)
    raise FileNotFoundError(
        f"{name} is neither a dataset's folder nor an id in {minari.storage.get_dataset_path()}. "
        "`locomanip record` makes one."
    )


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AssertionError, OSError, RuntimeError) as error:
        raise ValueError(f"Minari cannot read {folder}, which may be damaged: {error!r}") from error


def _episodes(dataset: minari.MinariDataset) -> Iterator[minari.EpisodeData]:
    with _reading(dataset.storage.data_path):
        yield from dataset


def env_for(dataset: minari.MinariDataset, env_id: str, plans: Plans) -> tuple[Any, dict[str, Any]]:
    """The env that a planner of this dataset will run in, and the options that make it."""
    if "controller" not in task_of(env_id).options:
        raise ValueError(f"{env_id} is not a task of manipulation by touch.")
    options: dict[str, Any] = {} if plans.variant == "P4" else {"controller": "position"}
    if image := getattr(dataset.observation_space, "spaces", {}).get("image"):
        options["camera"] = list(image.shape[1::-1])
    return gym.make(spec_of(env_id), **options), options


class Windows:
    """One sample for each step of each episode."""

    def __init__(self, dataset: minari.MinariDataset, env: Any, settings: Diffusion) -> None:
        sight = "image" if "image" in env.observation_space.spaces else "fixtures"
        self.keys = [
            "pose",
            "target",
            "base",
            "width",
            sight,
            *["touch"] * settings.plans.sees_touch,
        ]
        _check_spaces(dataset, env, self.keys, dataset.id)
        episodes = [_checked(episode, self.keys, dataset.id) for episode in _episodes(dataset)]
        if not (episodes := [own for own in episodes if len(own["action"]) > 1]):
            raise ValueError(f"{dataset.id} has no episode with a step in it.")
        self._rows = {
            key: torch.as_tensor(np.concatenate([own[key] for own in episodes]))
            for key in episodes[0]
        }
        lengths = np.array([len(own["action"]) for own in episodes])
        owners, ends = np.repeat(np.arange(len(lengths)), lengths), lengths.cumsum()
        self._first, self._last = (torch.as_tensor(e[owners]) for e in (ends - lengths, ends - 1))
        steps = torch.arange(len(owners)) < self._last
        held_out = torch.as_tensor(owners < int(settings.data.validation * len(episodes)))
        self.training, self.validation = (
            (steps & own).nonzero()[:, 0] for own in (~held_out, held_out)
        )
        self.episodes, self._plans = len(episodes), settings.plans

    def observed(self, steps: torch.Tensor) -> Batch:
        """(samples, frames, ...) for each key. An episode's first frame fills those before it."""
        past = steps[:, None] + torch.arange(1 - self._plans.frames, 1)
        past = past.maximum(self._first[steps, None])
        return {key: self._rows[key][past] for key in self.keys}

    def planned(self, steps: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The plans as a planner file gives them, and which of their steps the episode has."""
        coming, last = (
            steps[:, None] + torch.arange(1, self._plans.horizon + 1),
            self._last[steps, None],
        )
        real, coming, rows = coming <= last, coming.minimum(last), self._rows
        values = rows["action"][coming - 1] * torch.tensor(plan.SCALE) + torch.tensor(plan.OFFSET)
        motion = values[..., : plan.WIDTH.start].cumsum(1)
        touch = [rows["touch"][coming]] if self._plans.plans_touch else []
        return torch.cat((motion, values[..., plan.WIDTH], *touch), -1), real


def _check_spaces(dataset: minari.MinariDataset, env: Any, keys: list[str], name: str) -> None:
    space, faults = dataset.observation_space, []
    if not isinstance(space, gym.spaces.Dict):
        faults.append(f"its observations are a {type(space).__name__}, not a Dict")
    for key in keys if not faults else ():
        own, wanted = getattr(space, "spaces", {}).get(key), env.observation_space[key]
        if own is None:
            faults.append(f"its observations lack {key!r}")
        elif own.shape != wanted.shape or own.dtype.kind != wanted.dtype.kind:
            faults.append(f"{key!r} is {own.dtype} {own.shape}, not {wanted.dtype} {wanted.shape}")
    if dataset.action_space.shape != env.action_space.shape:
        faults.append(
            f"its actions have shape {dataset.action_space.shape}, not {env.action_space.shape}"
        )
    if faults:
        raise ValueError(f"{name} does not fit {env.spec.id}: {'; '.join(faults)}.")


def _checked(episode: minari.EpisodeData, keys: list[str], name: str) -> dict[str, np.ndarray]:
    """An episode's arrays, with a blank action after its last observation."""
    arrays = {key: episode.observations[key] for key in keys}
    arrays["action"] = np.pad(episode.actions, ((0, 1), (0, 0)))
    where = f"Episode {episode.id} of {name}"
    for key, values in arrays.items():
        if len(values) != len(arrays["action"]):
            raise ValueError(
                f"{where} needs one more {key!r} than it has actions, not {len(values)}."
            )
        if not np.isfinite(values).all():
            raise ValueError(f"{where} has NaN or infinity in {key!r}.")
    if (largest := abs(arrays["action"]).max()) > 1.001:
        raise ValueError(f"{where} has an action of size {largest:g}, outside [-1, 1].")
    return {key: own if key == "image" else own.astype(np.float32) for key, own in arrays.items()}

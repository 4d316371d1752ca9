"""Recording a scripted expert as a Minari dataset.

Each finished episode is a file of its own until the dataset is whole. So a kill loses only the
episodes under way, and the same call goes on to the same dataset.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip.core.checks import check_count, check_seed
from locomanip.core.extras import require
from locomanip.core.files import (
    QuietFile,
    is_whole_archive,
    naming,
    replacing,
    replacing_path,
    sole_writer,
)
from locomanip.core.progress import progress_bar
from locomanip.core.random import first_seed
from locomanip.core.registry import spec_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.rolling import CPU_WORLDS, Episode, play_seeds
from locomanip.policies import Expert

minari: Any = require("minari", extra="diffusion")

VERSION = 1
MAX_EPISODES = 100_000
PATIENCE = 100
"""Recording stops once this many more tries have failed than have succeeded."""


def default_name(env_id: str, *, camera: object = False) -> str:
    """As in `locomanip/Go2Chip-v0/scripted-v0`."""
    return f"locomanip/{spec_of(env_id).id}/scripted{'-camera' * bool(camera)}-v0"


def record(
    env_id: str,
    dataset: str | None = None,
    *,
    episodes: int = 100,
    seed: int = 0,
    num_threads: int | None = None,
    **options: Any,
) -> Any:
    """Record the expert's first successes, on worlds that `evaluate` never uses.

    Args:
        env_id: A manipulation task.
        dataset: Its Minari id; `default_name` by default. Minari's folder is `~/.minari/datasets`,
            or `$MINARI_DATASETS_PATH`.
        episodes: How many.
        seed: Chooses the worlds.
        num_threads: CPU threads; all cores by default.
        **options: For `gym.make`, such as `camera=True`. They must be plain data.

    Returns:
        The `minari.MinariDataset`.
    """
    check_count("episodes", episodes, MAX_EPISODES)
    check_seed(seed)
    dataset = dataset or default_name(env_id, camera=options.get("camera"))
    namespace = _namespace(dataset)
    _require_new(path := minari.storage.get_dataset_path(dataset))
    single = gym.make(spec_of(env_id), **options)
    Expert(single)  # Refuses a task that has none.
    if options.get("flat"):
        raise ValueError("Demonstrations have a key per observation, so leave out `flat`.")
    settings = {"version": VERSION, "env_id": spec_of(env_id).id, "seed": int(seed), **options}
    text, folder = _as_text(settings), path.with_name(f".{path.name}.partial")

    with sole_writer(folder):
        _require_new(path)  # Another process may have finished it meanwhile.
        _claim(folder, text)
        _drop_damaged(folder)
        if (missing := episodes - len(_successes(folder))) > 0:
            kwargs: Any = {"autoreset_mode": "disabled", "num_threads": num_threads, **options}
            with closing(gym.make_vec(spec_of(env_id), min(missing, CPU_WORLDS), **kwargs)) as env:
                _collect(env, folder, first_seed("record", seed), episodes)
        with naming(path):
            _assemble(folder, single, dataset, settings, episodes)
        _create_namespace(namespace)
        (folder / "dataset").rename(path)
    shutil.rmtree(folder)
    return minari.load_dataset(dataset)


def _require_new(path: Path) -> None:
    if path.exists():
        raise FileExistsError(f"{path} exists. Choose another name, or delete that dataset.")


def _namespace(dataset: str) -> str | None:
    try:
        return minari.dataset.minari_dataset.parse_dataset_id(dataset)[0]
    except (ValueError, TypeError):
        raise ValueError(f"{dataset!r} is not a Minari id, such as mine/chips-v0.") from None


def _create_namespace(namespace: str | None) -> None:
    """Minari's own function leaves an empty file on a full disk, which it then cannot read."""
    for name in minari.namespace.namespace_hierarchy(namespace):
        path = minari.storage.get_dataset_path(name) / minari.namespace.NAMESPACE_METADATA_FILENAME
        if not path.exists():
            with replacing(path) as file:
                file.write(b"{}")


def _as_text(settings: dict[str, Any]) -> str:
    try:
        return json.dumps(settings, sort_keys=True)
    except TypeError as error:
        raise ValueError(
            f"A dataset can only store options that are plain data: {error}."
        ) from None


def _claim(folder: Path, settings: str) -> None:
    """Start a recording in this folder, or go on with one that has the same settings."""
    if not (path := folder / "settings.json").exists():
        with replacing(path) as file:
            file.write(settings.encode())
    try:
        found = _as_text(json.loads(path.read_bytes()))
    except ValueError:
        raise ValueError(
            f"{path} is damaged. If the episodes beside it are from this same command, delete "
            "that file. Otherwise delete its folder."
        ) from None
    if found != settings:
        raise ValueError(
            f"{folder} holds an unfinished recording with {found}. "
            "Finish it with those settings, delete it, or choose another name."
        )


def _drop_damaged(folder: Path) -> None:
    """Such an episode is played again from its seed."""
    for path in _successes(folder):
        if not is_whole_archive(path):
            path.unlink()


def _successes(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.npz"))


def _collect(env: Any, folder: Path, first: int, episodes: int) -> None:
    """Tries are made in order, and only as many as could be needed, whatever was cut short."""
    kept, failed = len(_successes(folder)), len([*folder.glob("*.failed")])
    tries = (
        own
        for own in count(first)
        if not any(_file(folder, own, end).exists() for end in (".npz", ".failed"))
    )
    hoped = kept

    def next_seed() -> int | None:
        nonlocal hoped
        if hoped == episodes:
            return None
        hoped += 1
        return next(tries)

    with progress_bar(f"Recording {env.spec.id}", episodes) as advance:
        advance(kept)
        for episode in play_seeds(env, Agent("expert"), next_seed, keep=True):
            if episode.failure:
                _file(folder, episode.seed, ".failed").touch()
                hoped, failed = hoped - 1, failed + 1
            else:
                _save(_file(folder, episode.seed, ".npz"), episode)
                kept += 1
                advance(1)
            if failed - kept >= PATIENCE:
                raise RuntimeError(
                    f"The expert failed {failed} of {failed + kept} tries with these options, "
                    f"the last time as {episode.failure!r}. Its successes are in {folder}."
                )


def _file(folder: Path, seed: int, suffix: str) -> Path:
    return folder / f"{seed}{suffix}"


def _save(path: Path, episode: Episode) -> None:
    steps = episode.steps
    arrays: Any = {f"{name}s": [step[name] for step in steps[1:]] for name in ("action", "reward")}
    for key in steps[0]["observation"]:
        arrays[f"observation {key}"] = [step["observation"][key] for step in steps]
    with replacing(path) as file:
        np.savez(file, **arrays)


def _assemble(folder: Path, env: Any, name: str, settings: dict[str, Any], episodes: int) -> None:
    """Write `folder/dataset`, with images that are not compressed."""
    shutil.rmtree(folder / "dataset", ignore_errors=True)
    (folder / "dataset").mkdir()
    storage = minari.dataset.minari_storage.MinariStorage.new(
        folder / "dataset/data",
        env.observation_space,
        env.action_space,
        env.spec,
        jpeg_encoding=False,
    )
    storage.update_metadata({
        "dataset_id": name,
        "minari_version": minari.__version__,
        "algorithm_name": "scripted expert",
        "description": f"Successful episodes of locomanip's scripted expert on {env.spec.id}.",
        "locomanip": settings,
    })  # fmt: skip
    with replacing_path(storage._file_path) as draft, QuietFile(draft, "w+") as file:
        storage._file_path = file  # Minari hands this to h5py, which takes an open file too.
        storage.update_episodes(_buffers(_successes(folder)[:episodes], env, file))
    storage.update_metadata({"dataset_size": storage.get_size()})


def _buffers(paths: list[Path], env: Any, target: QuietFile) -> Iterator[Any]:
    for path in paths:
        target.check()
        with np.load(path) as file:
            last = np.arange(len(file["rewards"]))[::-1] == 0
            yield minari.data_collector.EpisodeBuffer(
                seed=int(path.stem),
                observations={key: file[f"observation {key}"] for key in env.observation_space},
                actions=file["actions"],
                rewards=file["rewards"],
                terminations=last,
                truncations=np.zeros_like(last),
                infos={"is_success": np.append(False, last)},
            )

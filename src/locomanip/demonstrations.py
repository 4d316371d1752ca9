"""Recording a scripted expert, or any policy, as a Minari dataset.

Each finished episode is a file of its own until the dataset is whole. So a kill loses only the
episodes under way, and the same call goes on to the same dataset.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip.core import SUCCESS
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
from locomanip.core.registry import entry_of, spec_of
from locomanip.evaluation.agents import Agent
from locomanip.evaluation.rolling import CPU_WORLDS, Episode, play_seeds
from locomanip.policies import PolicyFile, reference_path

minari: Any = require("minari", extra="diffusion")

VERSION = 1
MAX_EPISODES = 100_000
PATIENCE = 100
"""Recording stops once this many more tries have failed than have succeeded."""


def default_name(env_id: str, *, camera: object = False, scripted: bool = True) -> str:
    """As in `locomanip/ID/scripted-v0`, or `policy-v0`."""
    kind = "scripted" if scripted else "policy"
    return f"locomanip/{spec_of(env_id).id}/{kind}{'-camera' * bool(camera)}-v0"


def record(
    env_id: str,
    dataset: str | None = None,
    *,
    episodes: int = 100,
    seed: int = 0,
    num_threads: int | None = None,
    policy: Any = None,
    folder: str | PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """Record episodes on worlds that `evaluate` never uses: successes, if the task has such.

    Args:
        env_id: The task.
        dataset: Its Minari id; `default_name` by default.
        episodes: How many.
        seed: Chooses the worlds.
        num_threads: CPU threads; all cores by default.
        policy: Any that `evaluate` takes. By default the id's expert, or else its reference.
        folder: Where to put it, in place of Minari's own folder, which is `~/.minari/datasets` or
            `$MINARI_DATASETS_PATH`.
        **options: For `gym.make`, such as `camera=True`. They must be plain data.

    Returns:
        The `minari.MinariDataset`.
    """
    check_count("episodes", episodes, MAX_EPISODES)
    check_seed(seed)
    spec, policy = spec_of(env_id), _default_policy(env_id) if policy is None else policy
    agent, scripted = Agent(policy), isinstance(policy, str) and policy == "expert"
    options = agent.options | options
    dataset = dataset or default_name(env_id, camera=options.get("camera"), scripted=scripted)
    namespace = _namespace(dataset)
    path = Path(folder or minari.storage.get_dataset_path(dataset)).expanduser()
    _require_new(path := path.absolute())  # Minari cannot measure a relative one.
    single = gym.make(spec, **options)
    agent.start(single, worlds=1)  # Refuses one that does not fit.
    if options.get("flat"):
        raise ValueError("Demonstrations have a key per observation, so leave out `flat`.")
    settings = {"version": VERSION, "env_id": spec.id, "seed": int(seed), **options}
    settings |= {} if scripted else {"policy": _name_of(agent.policy)}
    text, draft = _as_text(settings), path.with_name(f".{path.name}.partial")

    with sole_writer(draft):
        _require_new(path)  # Another process may have finished it meanwhile.
        _claim(draft, text)
        _drop_damaged(draft)
        if (missing := episodes - len(_successes(draft))) > 0:
            kwargs: Any = {"autoreset_mode": "disabled", "num_threads": num_threads, **options}
            with closing(gym.make_vec(spec, min(missing, CPU_WORLDS), **kwargs)) as env:
                _collect(env, Agent(policy), draft, first_seed("record", seed), episodes)
        with naming(path):
            _assemble(draft, single, dataset, settings, episodes)
        _create_namespace(None if folder else namespace)
        (draft / "dataset").rename(path)
    shutil.rmtree(draft)
    return minari.MinariDataset(path / "data")


def _default_policy(env_id: str) -> str:
    if entry_of(env_id).expert:
        return "expert"
    if not reference_path(env_id):
        raise ValueError(f"{env_id} has no expert and no reference. Pass a policy to record.")
    return env_id


def _name_of(policy: Any) -> str:
    """What tells an unfinished recording of one policy from that of another."""
    if isinstance(policy, PolicyFile):
        return f"ONNX with the SHA-256 {hashlib.sha256(policy.path.read_bytes()).hexdigest()}"
    return getattr(policy, "__qualname__", type(policy).__qualname__)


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


def _collect(env: Any, agent: Agent, folder: Path, first: int, episodes: int) -> None:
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
        for episode in play_seeds(env, agent, next_seed, keep=True):
            if episode.failure:
                _file(folder, episode.seed, ".failed").touch()
                hoped, failed = hoped - 1, failed + 1
            else:
                _save(_file(folder, episode.seed, ".npz"), episode)
                kept += 1
                advance(1)
            if failed - kept >= PATIENCE:
                raise RuntimeError(
                    f"The policy failed {failed} of {failed + kept} tries with these options, "
                    f"the last time as {episode.failure!r}. Its successes are in {folder}."
                )


def _file(folder: Path, seed: int, suffix: str) -> Path:
    return folder / f"{seed}{suffix}"


def _save(path: Path, episode: Episode) -> None:
    steps = episode.steps
    arrays: Any = {f"{name}s": [step[name] for step in steps[1:]] for name in ("action", "reward")}
    seen = [step["observation"] for step in steps]
    if isinstance(seen[0], dict):
        arrays |= {f"observation {key}": [own[key] for own in seen] for key in seen[0]}
    else:
        arrays["observation"] = seen
    with replacing(path) as file:
        np.savez(file, truncated=episode.truncated, **arrays)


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
    actor = settings.get("policy", "scripted expert")
    storage.update_metadata({
        "dataset_id": name,
        "minari_version": minari.__version__,
        "algorithm_name": actor,
        "description": f"Episodes on {env.spec.id}, recorded by locomanip. Actor: {actor}.",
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
            truncated, keys = (
                file.get("truncated", False),
                getattr(env.observation_space, "spaces", ()),
            )
            seen = {key: file[f"observation {key}"] for key in keys} or file["observation"]
            succeeds = SUCCESS in env.unwrapped.loop.task.terminations
            yield minari.data_collector.EpisodeBuffer(
                seed=int(path.stem),
                observations=seen,
                actions=file["actions"],
                rewards=file["rewards"],
                terminations=last & (not truncated),
                truncations=last & truncated,
                infos={"is_success": np.append(False, last)} if succeeds else {},
            )

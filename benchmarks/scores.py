"""Scoring a policy file once, for tables that can be stopped and run again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import locomanip
from locomanip.core.files import replacing


def kept_report(
    env_id: str, path: Path, label: str, episodes: int, seed: int, **env_kwargs: Any
) -> Any:
    """The report as plain data. It is kept beside the file, under the file's checksum."""
    policy = locomanip.load_policy(path)
    kept = path.with_name(f"{label}-{episodes}-{seed}-{policy.metadata['sha256'][:8]}.json")
    with suppress(FileNotFoundError, ValueError):  # A damaged one is made again.
        return json.loads(kept.read_bytes())
    report = locomanip.evaluate(env_id, policy, episodes=episodes, seed=seed, env_kwargs=env_kwargs)
    text = json.dumps(report.as_dict())
    with replacing(kept) as file:
        file.write(text.encode())
    return json.loads(text)

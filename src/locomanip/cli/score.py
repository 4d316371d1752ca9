"""`locomanip eval`."""

import json as jsonlib
import pkgutil
import sys
from pathlib import Path
from typing import Any

from locomanip.cli.tasks import refuse_to_replace
from locomanip.evaluation import evaluate
from locomanip.extras import require


def score(
    env_id: str,
    /,
    *,
    policy: str | None = None,
    protocol: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    plot: Path | None = None,
    force: bool = False,
    json: bool = False,
) -> None:
    """Score a policy by the paper's protocol.

    Args:
        env_id: The task.
        policy: An ONNX file, or a Python callable as module:name. By default the reference.
        protocol: random (the default), grid for the heat map, or gait.
        episodes: How many to run; by default as many as the protocol has.
        seed: Chooses the worlds.
        device: cpu or cuda.
        plot: Save the grid protocol's heat map to this image file.
        force: Replace that file if it exists.
        json: Print JSON instead of tables.
    """
    if plot is not None:
        if protocol != "grid":
            raise ValueError("--plot draws the heat map, so it needs --protocol grid.")
        refuse_to_replace(plot, force=force)
        require("matplotlib", extra="viz")
    report = evaluate(
        env_id,
        policy and named_policy(policy),
        episodes=episodes,
        seed=seed,
        protocol=protocol,
        env_kwargs={"device": device},
    )
    print(jsonlib.dumps(report.as_dict(), indent=2) if json else report)
    if plot is not None:
        report.plot(plot)


def named_policy(name: str) -> Any:
    """The object that `module:name` stands for. A file name or an id is passed on as it is."""
    module, _, attribute = name.rpartition(":")
    if not (module and attribute.isidentifier()):
        return name
    sys.path.append(".")  # As `python -m` would, find the modules of the current folder.
    try:
        return pkgutil.resolve_name(name)
    except AttributeError as error:
        raise ImportError(str(error)) from error

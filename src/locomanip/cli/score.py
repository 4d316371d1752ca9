"""`locomanip eval`."""

import json as jsonlib
import pkgutil
from pathlib import Path
from typing import Any

from locomanip.cli.tasks import own_options, refuse_to_replace
from locomanip.evaluation import evaluate, protocols_of
from locomanip.evaluation.report import check_picture
from locomanip.evaluation.scoring import chosen_protocol


def score(
    env_id: str,
    /,
    *,
    policy: str | None = None,
    protocol: str | None = None,
    conditions: tuple[str, ...] = (),
    episodes: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    compile: bool = False,
    options: tuple[str, ...] = (),
    rerun_reference: bool = False,
    plot: Path | None = None,
    force: bool = False,
    json: bool = False,
) -> None:
    """Score a policy by one of the task's protocols.

    Args:
        env_id: The task.
        policy: An ONNX file, a Python callable as module:name, or expert. By default the reference.
        protocol: By default the task's first. `locomanip info ID` lists them.
        conditions: As in `--conditions delay=0.02 kp=0.8`. The others are kd, strength, payload,
            friction, noise, pushes and timestep.
        episodes: How many to run; by default as many as the protocol has.
        seed: Chooses the worlds.
        device: cpu or cuda.
        compile: Compile the task's terms, which needs a C++ compiler.
        options: The task's own, as in `--options controller=position`.
        rerun_reference: Run the reference on the same settings, in place of its stored figures.
        plot: Save the protocol's picture to this image file.
        force: Replace that file if it exists.
        json: Print JSON instead of tables.
    """
    if plot is not None:
        plotted = [name for name, own in protocols_of(env_id).items() if own.plotted]
        if (chosen := chosen_protocol(env_id, protocol)) not in plotted:
            others = ", ".join(plotted) or "none"
            raise ValueError(f"The {chosen} protocol has no plot. Those that do: {others}.")
        check_picture(plot)
        refuse_to_replace(plot, force=force)
    report = evaluate(
        env_id,
        policy and named_policy(policy),
        episodes=episodes,
        seed=seed,
        protocol=protocol,
        conditions=dict(map(_condition, conditions)),
        env_kwargs={"device": device, **own_options(env_id, options)},
        rerun_reference=rerun_reference,
        compile=compile,
    )
    print(jsonlib.dumps(report.as_dict(), indent=2) if json else report)
    if plot is not None:
        report.plot(plot)


def _condition(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise ValueError(f"--conditions takes NAME=NUMBER, not {text!r}.") from None


def named_policy(name: str) -> Any:
    """The object that `module:name` stands for. A file name or an id is passed on as it is."""
    module, _, attribute = name.rpartition(":")
    if not (module and attribute.isidentifier()):
        return name
    try:
        return pkgutil.resolve_name(name)
    except AttributeError as error:
        raise ImportError(str(error)) from error

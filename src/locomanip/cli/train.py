"""`locomanip train`."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import tyro

from locomanip import learning
from locomanip.cli.tasks import own_options


def train(
    env_id: str,
    /,
    *,
    recipe: str | None = None,
    seed: int | None = None,
    steps: int | None = None,
    device: str = "cpu",
    out: Path | None = None,
    threads: int | None = None,
    compile: bool = False,
    init: str | None = None,
    settings: Annotated[tuple[str, ...], tyro.conf.arg(name="set")] = (),
    options: tuple[str, ...] = (),
    episodes: int = 100,
) -> None:
    """Train a policy and score it. Run it again to resume, with whatever you leave out kept.

    Args:
        env_id: The task.
        recipe: quick, which is the default, reference, paper or sac; `locomanip info ID` lists the
            task's. Or your own, as module:name.
        seed: Chooses the first weights and the worlds; 0 by default.
        steps: In place of the recipe's total.
        device: cpu, cuda or warp-cpu. Under torchrun, each process takes its own GPU.
        out: The folder for policy.onnx, the checkpoint and the logs; runs/ENV_ID by default.
        threads: CPU threads; all cores by default.
        compile: Compile the task's terms, which needs a C++ compiler.
        init: Fine-tune this policy file, or an id's reference.
        settings: The learner's, as in `--set worlds=1024 variant=P2 actor=512,256`.
        options: The task's own, as in `--options camera=True`.
        episodes: To score the policy on. With 0 it is not scored.
    """
    learning.train(
        env_id,
        recipe,
        seed=seed,
        steps=steps,
        out=out,
        device=device,
        threads=threads,
        compile=compile,
        init=init,
        settings=dict(map(_setting, settings)),
        options=own_options(env_id, options),
        episodes=episodes,
    )


def _setting(text: str) -> tuple[str, Any]:
    """A value is a Python literal, or else a word."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, not {text!r}.")
    with suppress(ValueError, SyntaxError):
        value = ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    return name.replace("-", "_"), value

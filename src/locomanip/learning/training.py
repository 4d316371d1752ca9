"""`locomanip.train`."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from locomanip.core.checks import check_count, check_seed
from locomanip.core.extras import require
from locomanip.core.files import replacing, sole_writer
from locomanip.core.registry import spec_of
from locomanip.evaluation import Report, evaluate
from locomanip.evaluation.scoring import MAX_EPISODES
from locomanip.learning.changes import make_kwargs
from locomanip.learning.recipe import MAX_STEPS, Recipe, Stage
from locomanip.learning.request import Request, differences
from locomanip.policies import load_policy

if TYPE_CHECKING:
    from locomanip.learning.checkpoint import Checkpoint

MAX_THREADS = 1024
_OF_THE_POLICY = "observations", "camera", "control", "controller", "policy_rate"
"""A policy that was trained under these changes needs them to run at all."""


@dataclass(frozen=True)
class Result:
    """A finished run. `evaluate` and `load_policy` take it in place of its policy's path."""

    policy: Path
    steps: int
    seconds: float
    """Of learning, over all resumptions."""
    report: Report | None

    def __fspath__(self) -> str:
        return str(self.policy)


def train(
    env_id: str,
    recipe: str | Sequence[Stage] | None = None,
    *,
    seed: int | None = None,
    steps: int | None = None,
    out: str | PathLike[str] | None = None,
    device: str = "cpu",
    threads: int | None = None,
    compile: bool = False,
    init: str | PathLike[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
    episodes: int = 100,
) -> Result:
    """Train a policy and score it. Called again it resumes, and keeps whatever is left out.

    Args:
        env_id: The task.
        recipe: One of the id's by name, `"quick"` by default; or stages; or their `"module:name"`.
        seed: Chooses the first weights and the worlds; 0 by default.
        steps: In place of the recipe's total. Its stages share them in proportion.
        out: The run's folder; `runs/ENV_ID` by default.
        device: `"cpu"`, `"cuda"` or `"warp-cpu"`. Under torchrun, each process takes its own GPU.
        threads: CPU threads for physics and torch; all cores by default.
        compile: Compile the terms of the worlds that a learner acts in, as `gym.make_vec` does.
        init: A policy to fine-tune: its file, or an id for its reference. With no `recipe`, it
            goes on as it was last trained.
        settings: The learners' settings to change in every stage, as in `{"worlds": 1024}`.
        options: Arguments of `gym.make` for every stage, as in `{"camera": True}`.
        episodes: To score the policy on, by the id's default protocol. With 0 it is not scored.
    """
    env_id = spec_of(env_id).id
    check_seed(0 if seed is None else seed)
    if seed and seed >= 2**32:
        raise ValueError(f"seed must be under 2**32, not {seed}.")
    for name, count, limit in (
        ("steps", steps, MAX_STEPS),
        ("threads", threads, MAX_THREADS),
        ("episodes, unless it is 0,", episodes or None, MAX_EPISODES),
    ):
        if count is not None:
            check_count(name, count, limit)
    request = Request(env_id, recipe, init, settings or {}, options or {})
    folder = Path(out or Path("runs", env_id)).expanduser()
    # Of a stored run, only torch can tell the recipe.
    _require_extras(() if (folder / "checkpoint.pt").exists() else request.stages())
    if episodes:
        _require_scorable(env_id)

    from locomanip.learning import loop, processes  # noqa: PLC0415

    with ExitStack() as stack:
        machine = stack.enter_context(processes.joined(str(device), threads))
        machine = machine._replace(compile=compile)
        if machine.rank == 0:
            stack.enter_context(sole_writer(folder))
        run = _opened(folder, request, seed, steps)
        _require_extras(run.recipe)
        processes.wait_for_all(machine)
        loop.Trainer(run, folder, machine).finish()
        result = Result(folder / "policy.onnx", run.steps, run.seconds, None)
        if machine.rank > 0:
            return result
        print(f"Trained for {run.steps:,} steps in {run.seconds / 60:.1f} min: {result.policy}")
        return _scored(result, run, episodes, threads) if episodes else result


def _require_extras(recipe: Recipe) -> None:
    """Before any work. torch would ask for onnxscript only at the first export."""
    extra = recipe[0].learner.EXTRA if recipe else "ppo"
    for module in ("torch", "locomanip.learning.loop", "filelock", "onnxscript"):
        require(module, extra=extra)
    for stage in recipe:
        require(stage.learner.LEARNER.partition(":")[0], extra=stage.learner.EXTRA)


def _require_scorable(env_id: str) -> None:
    """Start the protocol, and stop at its first step. It may need an extra of its own."""

    class StartedError(Exception):
        pass

    def stop(observations: Any) -> None:
        raise StartedError

    try:
        evaluate(env_id, stop, episodes=1, env_kwargs={"num_threads": 1})
    except StartedError:
        return
    except ModuleNotFoundError as error:
        advice = "The final score needs it. To do without that, pass --episodes 0."
        raise ModuleNotFoundError(f"{error} {advice}", name=error.name) from error


def _opened(folder: Path, request: Request, seed: int | None, steps: int | None) -> "Checkpoint":
    """The folder's run, if it is the one that is asked for, or else a new one."""
    from locomanip.learning.checkpoint import FILE_NAME, Checkpoint  # noqa: PLC0415

    if not (folder / FILE_NAME).exists():
        for name in ("policy.onnx", "curve.csv", "score.json"):
            if (folder / name).exists():
                raise FileExistsError(
                    f"A new run would replace {folder / name}. Choose another --out."
                )
        recipe = request.stages()
        budget = steps or sum(stage.steps for stage in recipe)
        return Checkpoint(
            env_id=request.env_id, seed=int(seed or 0), recipe=recipe, budget=int(budget)
        )

    run = Checkpoint.read(folder / FILE_NAME, request.env_id)
    if run.env_id != request.env_id:
        raise ValueError(f"{folder} holds a run of {run.env_id}. Choose another --out.")
    recipe = request.stages(run.recipe)
    changed = [*dict.fromkeys(differences(run.recipe[: len(run.starts)], recipe))]
    if changed := [f"seed={run.seed}"] * (seed not in (None, run.seed)) + changed:
        raise ValueError(
            f"{folder} holds a run with {', '.join(changed[:5])}. To resume it as it is, pass "
            "only --out and --steps. For a new run, choose another --out."
        )
    whole = run.budget if request.recipe is None else sum(stage.steps for stage in recipe)
    return replace(run, recipe=recipe, budget=int(steps or whole))


def _scored(result: Result, run: "Checkpoint", episodes: int, threads: int | None) -> Result:
    """On the task itself, and on the CPU."""
    stage = run.recipe[-1]
    policy, last = load_policy(result), make_kwargs(stage.env_id or run.env_id, stage.changes)
    kwargs = {name: last[name] for name in _OF_THE_POLICY if name in last} | policy.options
    kwargs |= {"num_threads": threads} | ({} if "planner" in policy.metadata else {"flat": True})
    report = evaluate(run.env_id, policy, episodes=episodes, env_kwargs=kwargs)
    print(f"\n{report}")
    with replacing(result.policy.with_name("score.json")) as file:
        file.write(json.dumps(report.as_dict(), indent=1).encode())
    return replace(result, report=report)

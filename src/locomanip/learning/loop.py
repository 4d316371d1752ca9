"""The training loop: stage after stage, it iterates, logs, and saves now and then."""

import pkgutil
import time
from collections.abc import Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium as gym
import torch

from locomanip.core.registry import spec_of
from locomanip.learning.changes import make_kwargs
from locomanip.learning.checkpoint import FILE_NAME, Checkpoint
from locomanip.learning.learner import Job, Learner, Machine
from locomanip.learning.log import Log, write_curve
from locomanip.learning.processes import wait_for_all
from locomanip.learning.recipe import Stage
from locomanip.policies import PolicyFile, load_policy
from locomanip.policies.format import describe
from locomanip.policies.transfer import factors, transfer

SAVE_SECONDS = 60.0
SAVING_SHARE = 0.05
"""Saves come more rarely where they would take more than this share of the time."""


class Trainer:
    """Takes a run to the end of its recipe. Only the first process writes to the folder."""

    def __init__(self, run: Checkpoint, folder: Path, machine: Machine) -> None:
        self._run, self._folder, self._machine = run, folder, machine
        self._policy, self._writes = folder / "policy.onnx", machine.rank == 0

    def finish(self) -> None:
        """From the stage that the run is in."""
        current = max(len(self._run.starts) - 1, 0)
        for number, stage in enumerate(self._run.recipe):
            if number > current or stage.env_id:
                self._check(stage)
        for number in range(current, len(self._run.recipe)):
            with closing(self.learner(number)) as learner:
                self._train(learner, number)
            wait_for_all(self._machine)

    def learner(self, number: int) -> Learner:
        """This stage's, with the run's state or the policy that the stage starts from."""
        run, stage = self._run, self._run.recipe[number]
        resumes = number < len(run.starts)
        goes_on = resumes or (number > 0 and stage.continues(run.recipe[number - 1]))
        init = None if goes_on else self._starting_policy(number)
        env_id = stage.env_id or run.env_id
        job = Job(
            env_id=env_id,
            env_kwargs=make_kwargs(env_id, stage.changes),
            seed=run.seed,
            iteration=run.iteration,
            folder=self._folder,
            machine=self._machine,
            init=init,
            state=run.state if goes_on else None,
        )
        torch.manual_seed(run.seed)
        learner: Learner = pkgutil.resolve_name(stage.learner.LEARNER)(stage.learner, job)
        if init and stage.init:
            run.parent = init.metadata.get("training")
        if not resumes:
            run.starts.append(run.steps)
        return learner

    def _check(self, stage: Stage) -> None:
        """A mistake in a later stage would otherwise show only hours into the run."""
        with self._one_world(stage.env_id or self._run.env_id, stage.changes) as env:
            if stage.env_id:
                with self._one_world(self._run.env_id, {}) as own:
                    factors(describe(env), own)
        if stage.init:
            load_policy(stage.init)

    def _one_world(self, env_id: str, changes: Mapping[str, Any]) -> closing[Any]:
        return closing(gym.make_vec(spec_of(env_id), 1, **make_kwargs(env_id, changes)))

    def _starting_policy(self, number: int) -> PolicyFile | None:
        source = self._run.recipe[number].init or (number > 0 and self._policy)
        return load_policy(source) if source else None

    def _train(self, learner: Learner, number: int) -> None:
        run = self._run
        budget, save_at = run.stage_budget(number), run.seconds + SAVE_SECONDS
        while (done := run.steps - run.starts[number]) < budget:
            self._iterate(learner, done, budget)
            if self._writes and run.seconds >= save_at:
                start = time.perf_counter()
                self._save(learner, export=run.recipe[number].learner.EXPORTS_ON_THE_WAY)
                pause = (time.perf_counter() - start) / SAVING_SHARE
                save_at = run.seconds + max(SAVE_SECONDS, pause)
        run.state = learner.state_dict()
        if self._writes and self._exported_steps() != run.steps:
            self._save(learner, export=True)

    def _iterate(self, learner: Learner, done: int, budget: int) -> None:
        run, log, start = self._run, self._log, time.perf_counter()
        steps, scalars = learner.iterate(done, budget)
        seconds = time.perf_counter() - start
        run.steps += steps
        run.iteration += 1
        run.seconds += seconds
        if log:
            log.write(scalars | {"run/steps_per_second": steps / seconds}, learner.shown)

    @cached_property
    def _log(self) -> Log | None:
        """It opens with the first iteration, so that a finished run writes nothing."""
        return Log(self._folder, self._run) if self._writes else None

    def _save(self, learner: Learner, *, export: bool) -> None:
        """The policy comes last, so it tells that all the rest was written."""
        run = self._run
        run.state = learner.state_dict()
        run.write(self._folder / FILE_NAME)
        write_curve(self._folder / "curve.csv", run.curve)
        if export:
            (self._folder / "score.json").unlink(missing_ok=True)  # It is of an older policy.
            self._export(learner)

    def _export(self, learner: Learner) -> None:
        """A stage in another id's worlds also leaves a policy for that id."""
        run = self._run
        other = run.recipe[len(run.starts) - 1].env_id
        path = self._folder / f"{spec_of(other).name}.onnx" if other else self._policy
        learner.export(path, run.history())
        if other:
            with self._one_world(run.env_id, {}) as env:
                transfer(load_policy(path), env, self._policy)

    def _exported_steps(self) -> int | None:
        """A kill or a full disk can leave the policy behind its checkpoint."""
        try:
            return load_policy(self._policy).metadata.get("training", {}).get("steps")
        except (OSError, ValueError):
            return None

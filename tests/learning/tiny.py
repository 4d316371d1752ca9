"""Runs that are small enough for tests."""

import os
from dataclasses import replace
from pathlib import Path

from helpers import ROOT, SEATED
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import locomanip
from locomanip.learning import PPO, ModelBased, Stage, recipes_of
from locomanip.learning.checkpoint import Checkpoint
from locomanip.learning.generic import SMALL_PLANNER
from locomanip.learning.learner import Machine
from locomanip.learning.loop import Trainer

PATHS = os.pathsep.join((str(ROOT), str(Path(locomanip.__file__).parents[1])))
SIZE = {"worlds": 4, "horizon": 8, "epochs": 1, "minibatches": 2}
NETWORKS = dict.fromkeys(("actor", "critic", "encoder", "estimator"), (16,))
TINY = Stage(PPO().but(**SIZE, **NETWORKS), 96)
PLANNER = Stage(
    SMALL_PLANNER.but(hidden=(32,), channels=(8, 8), ddim_steps=2, batch=16, warmup=1), 4
)
IMAGINING = {
    **{"worlds": 8, "width": 32, "blocks": 1, "model_batch": 128, "actor_batch": 16},
    **{"warmup": 48, "actor_start": 48, "imagined_steps": 6, "taught_steps": 4, "window": 4},
    **{"capacity": 4000, "bfloat16": False},
}


def shrunk(stage, steps=96, **settings):
    small = IMAGINING if isinstance(stage.learner, ModelBased) else SIZE | NETWORKS
    return replace(stage.but(**small | settings), steps=steps)


def first(env_id, recipe="quick", **settings):
    """The first stage of one of the id's recipes."""
    return shrunk(recipes_of(env_id)[recipe][0], **settings)


def train(*stages, env_id=SEATED, out="run", **kwargs):
    return locomanip.train(env_id, stages or None, out=out, **{"episodes": 0} | kwargs)


def new(stage, env_id=SEATED):
    """The learner with which a run would start."""
    run = Checkpoint(env_id=env_id, seed=0, recipe=(stage,), budget=stage.steps)
    return Trainer(run, Path("run"), Machine()).learner(0)


def stored(folder="run"):
    return Checkpoint.read(Path(folder, "checkpoint.pt"), "")


def loaded(folder="run"):
    """The learner with which a run would go on."""
    run = stored(folder)
    return Trainer(run, Path(folder), Machine()).learner(len(run.starts) - 1)


def scalars(tag):
    events = EventAccumulator("run").Reload()
    return [event.value for event in events.Scalars(tag)] if tag else events.Tags()["scalars"]

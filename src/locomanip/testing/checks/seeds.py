"""A seed decides an episode, and nothing else does."""

import copy
import pickle
from typing import Any
from unittest import SkipTest

import numpy as np

from locomanip.core.overrides import configure
from locomanip.events import Randomize
from locomanip.testing.rollouts import (
    Readings,
    actions,
    difference,
    expect,
    expect_same,
    observed,
    of_worlds,
    play,
    rollout,
)
from locomanip.testing.subject import BRIEF, WORLDS, Subject

_REMEDY = "Draw with `state.uniform`, and keep what a term remembers in `state.memory`."


def a_used_env_repeats_a_new_one(subject: Subject) -> None:
    """This finds a draw from another generator, and state that a reset does not clear."""
    if where := _failure_to_repeat(subject):
        events = configure(subject.task).events
        culprits = [name for name in events if _repeats_without(subject, name)]
        cure = "".join(f" It does without the event {name!r}." for name in culprits)
        raise AssertionError(f"A seed does not repeat its episode. {where}{cure} {_REMEDY}")


def a_world_depends_on_its_seed_alone(subject: Subject) -> None:
    """Not on the batch or its threads, for long enough to meet timers and a second episode."""
    steps = subject.task.control_steps
    kwargs: dict[str, Any] = {"max_episode_steps": 160 // steps, "autoreset_mode": "same_step"}
    many = subject.new_env(WORLDS, seed=12, num_threads=2, **kwargs)
    one = subject.new_env(1, seed=13, num_threads=1, **kwargs)
    moves = actions(many, 300 // steps)
    expect_same(
        of_worlds(rollout(many, moves), 1),
        of_worlds(rollout(one, moves[:, 1:2]), 0),
        "A world goes another way alone than in a batch. Does a term mix the rows of worlds?",
    )


def timers_do_not_depend_on_the_clock(subject: Subject) -> None:
    """Terms count `state.steps`, since MuJoCo's time loses precision as it grows."""
    env = subject.env()
    moves = actions(env, min(60, 100 // subject.task.control_steps))
    early = rollout(env, moves)
    subject.env().data.time = 10_000.0
    expect_same(rollout(env, moves), early, "An episode changes with `data.time`.")


def unseeded_envs_differ(subject: Subject) -> None:
    """Else the workers of a trainer that gives no seed would all meet the same episodes."""
    probe = {"critic_observations": {"draw": lambda state: state.uniform(0.0, 1.0, 4)}}
    rows = [row for _ in range(2) for row in subject.new_env(2, seed=None, **probe).state()]
    expect(len(np.unique(rows, axis=0)) == 4, "Two worlds that got no seed start alike.")


def a_reset_draws_a_new_model_for_its_worlds_only(subject: Subject, device: str) -> None:
    """Every field that `Randomize` draws, or that differs from world to world, is drawn again."""
    envs = subject.env(8, device=device)
    before, mask = _model_fields(envs), np.arange(8) % 2 == 0
    events = envs.loop.task.events.values()
    drawn = {own.field for own in events if isinstance(own, Randomize) and own.low != own.high}
    drawn |= {name for name, rows in before.items() if len(np.unique(rows, axis=0)) > 4}
    if not drawn:
        raise SkipTest("The task draws no field of the model.")
    envs.reset(options={"reset_mask": mask})
    for name, rows in _model_fields(envs).items():
        changed = (rows != before[name]).any(1)
        expect(not changed[~mask].any(), f"A reset changes {name} in other worlds.")
        if name in drawn:
            expect(changed[mask].any(), f"A reset does not draw {name} again.")
            expect((rows[mask] != rows[0]).any(), f"All worlds draw the same {name}.")


def randomisation_does_not_drift(subject: Subject) -> None:
    """Each draw starts from the nominal model, so a seed gives the same one after any resets."""
    for worlds in (None, WORLDS):
        env = subject.env(worlds)
        first = _model_fields(env)
        for _ in range(20):
            env.reset()
        env.reset(seed=0)
        expect_same([_model_fields(env)], [first], "A draw of the model builds on the last one.")


def copies_and_snapshots_continue_exactly(subject: Subject, device: str) -> None:
    """Through `restore`, `deepcopy` and `pickle`, with the curriculum and any edit of the model."""
    _expect_copies_to_continue(subject.env(WORLDS, device=device, **BRIEF), deep=False)
    if device == "cpu":
        env = subject.new_env()
        env.model.opt.gravity[2] = -8.0
        _expect_copies_to_continue(env, deep=True)


def _expect_copies_to_continue(env: Any, *, deep: bool) -> None:
    """A deep copy takes the same path as a pickle, so one kind of env is enough for it."""

    def future(env: Any) -> list[Readings]:
        return [*rollout(env, actions(env, 3, seed=1)), observed(env, env.reset()[0])]

    env.set_curriculum(0.5)
    play(env, actions(env, 2))
    snapshot = env.snapshot()
    copies = {"A deep copy": copy.deepcopy(env)} if deep else {}
    try:
        copies["An unpickled env"] = pickle.loads(pickle.dumps(env))
    except (pickle.PicklingError, AttributeError) as error:
        raise AssertionError(f"{error}. Define each term at the top of a module.") from error
    wanted = future(env)
    env.set_curriculum(1.0)
    env.restore(snapshot)
    for name, other in {"A restored env": env, **copies}.items():
        expect(other.curriculum == 0.5, f"{name} has lost the curriculum.")
        expect_same(future(other), wanted, f"{name} goes another way. {_REMEDY}")


def _failure_to_repeat(subject: Subject, **changes: Any) -> str | None:
    """Where a used env parts from a new one, if it does."""
    new, used = subject.new_env(seed=1, **changes), subject.new_env(seed=9, **changes)
    used.data.xfrc_applied[1] = 5.0
    play(used, actions(used, 30, seed=5, size=1.0))
    used.reset(seed=1)
    return difference(rollout(used, actions(used, 20)), rollout(new, actions(new, 20)))


def _repeats_without(subject: Subject, event: str) -> bool:
    try:
        return _failure_to_repeat(subject, events={event: None}) is None
    except ValueError:  # Another term needs it.
        return False


def _model_fields(env: Any) -> Readings:
    host, fields = env.loop.physics.numpy, env.loop.state.fields
    return {name: host(values).reshape(len(values), -1) for name, values in fields.items()}

"""Terms only read, stand alone, and can be dropped or replaced."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count
from typing import Any

import numpy as np

from locomanip.core import Array, State, Term
from locomanip.core.overrides import configure
from locomanip.events import Randomize
from locomanip.observations import Constant, Loads
from locomanip.policies import load_policy, reference_path
from locomanip.rewards import alive
from locomanip.testing.rollouts import (
    GROUPS,
    FailAt,
    Readings,
    actions,
    expect,
    expect_finite,
    expect_same,
    listed,
    observed,
    play,
    rollout,
)
from locomanip.testing.subject import Subject

_VALUED = {
    "observations": GROUPS["actor"],
    "critic_observations": GROUPS["critic"],
    "rewards": "reward",
}
_FILLER = "filler of the contract"


def observations_rewards_and_terminations_only_read(subject: Subject) -> None:
    """Slices of the state are views, so that an in-place operator changes the world itself."""
    task, faults = subject.task, set[str]()
    changes = {
        group: {
            name: _Watched(entry.term, f"{label} {name!r}", faults)
            for name, entry in getattr(task, group).items()
        }
        for group, label in _VALUED.items()
    }
    ends = {n: _Watched(own, f"termination {n!r}", faults) for n, own in task.terminations.items()}
    envs = subject.new_env(2, terminations=ends, **changes)
    play(envs, actions(envs, 3))
    expect(not faults, f"{listed(sorted(faults))}. Work on a copy, or make it an event.")


def no_observation_or_reward_depends_on_another(subject: Subject) -> None:
    """For any two terms, some round drops the first and keeps the second."""
    terms = [(group, name) for group in _VALUED for name in getattr(subject.task, group)]
    whole = _two_steps(subject.env(noise=0.0))
    for dropped in _parting_rounds(terms):
        changes: dict[str, Any] = {group: {_FILLER: _one} for group in _VALUED}
        for group, name in dropped:
            changes[group][name] = None
        left = _two_steps(subject.new_env(noise=0.0, **changes))
        del left["total reward"]
        gone = [f"{_VALUED[group]} {name!r}" for group, name in dropped]
        expect(not left.keys() & gone, f"These cannot all be dropped: {listed(gone)}.")
        left = {name: values for name, values in left.items() if _FILLER not in name}
        expect_same([left], [whole], f"A step changes without {listed(gone)}.")


def every_observation_reward_and_termination_can_be_replaced(subject: Subject) -> None:
    """Nothing else may rely on what one of them does."""
    task = subject.task
    changes: Any = {group: dict.fromkeys(getattr(task, group), (_one, 2.0)) for group in _VALUED}
    never = dict.fromkeys(task.terminations, FailAt(-1))
    env = subject.new_env(noise=0.0, terminations=never, **changes)
    wanted = dict.fromkeys(GROUPS.values(), 2.0) | {"reward": 2.0 * env.loop.state.period}
    for name, values in _two_steps(env).items():
        if value := wanted.get(name.partition(" '")[0]):
            expect(np.allclose(values, value), f"Its replacement does not decide the {name}.")


def dropping_an_event_or_a_termination_works_or_names_what_needs_it(subject: Subject) -> None:
    """No `Randomize` needs another, so these go together."""
    task = configure(subject.task)
    draws = [name for name, event in task.events.items() if isinstance(event, Randomize)]
    rounds = [("events", draws)] if draws else []
    rounds += [("events", [name]) for name in task.events if name not in draws]
    rounds += [("terminations", [name]) for name in task.terminations]
    for group, names in rounds:
        changes: dict[str, Any] = {group: dict.fromkeys(names)}
        when = f"With {group}={changes[group]}"
        try:
            env = subject.new_env(**changes)
        except ValueError as error:
            named = re.search("which no term sets|the termination 'success'", str(error))
            expect(named, f"{when}: {error} A term that relies on an event calls `state.need`.")
            continue
        expect_finite(_two_steps(env), when)
        expect(not env.diverged_count, f"{when}, the physics diverges.")


def no_observation_is_constant(subject: Subject, every_value: bool = False) -> None:
    """Some value of each term has to vary, or with `every_value` all of them.

    What random actions never bring about, such as a grip, the reference policy may.
    """
    task = subject.task
    constant = {
        f"{label} {name!r}": every_value and not isinstance(entry.term, Loads)  # A hand may idle.
        for group, label in _VALUED.items()
        for name, entry in getattr(task, group).items()
        if label != "reward" and not isinstance(entry.term, Constant)
    }
    first: Readings = {}
    varied: Readings = {}
    for seen in _exploration(subject):
        for name, wholly in list(constant.items()):
            start = first.setdefault(name, seen[name][0])
            varied[name] = varied.get(name, False) | (seen[name] != start).any(0)
            if varied[name].all() if wholly else varied[name].any():
                del constant[name]
        if not constant:
            return
    raise AssertionError(f"These never changed: {listed(sorted(constant))}.")


def reward_terms_add_up_and_a_failing_step_earns_no_survival(subject: Subject) -> None:
    """`info["reward_terms"]` holds each term with its weight, times the length of a step."""
    env = subject.new_env(rewards={"alive": (alive, 5.0)}, terminations={"end": FailAt(3)})
    steps = play(env, actions(env, 3))
    for _, reward, _, _, info in steps:
        total = sum(info["reward_terms"].values())
        expect(np.isclose(total, reward), f"The terms add up to {total}, and not to {reward}.")
    paid = [info["reward_terms"]["alive"] / env.loop.state.period for *_, info in steps]
    expect(np.allclose(paid, [5, 5, 0]), f"A bonus of 5 paid {paid} up to a failure.")
    expect(steps[-1][4]["terminations"]["end"], "The info does not name the termination.")


@dataclass(frozen=True, eq=False)
class _Watched:
    """A term that notes in `faults` what it has written to."""

    term: Term
    name: str
    faults: set[str]

    def __call__(self, state: State) -> Array:
        before = _contents(state)
        values = self.term(state)
        for array, content in _contents(state).items():
            if content != before.get(array, content):
                self.faults.add(f"The {self.name} writes to {array}")
        return values


def _contents(state: State) -> dict[str, bytes]:
    if state.dry_run:
        return {}
    arrays = {"qpos": state.qpos, "qvel": state.qvel, "the actions": state.actions}
    arrays |= {f"the command {name!r}": values for name, values in state.commands.items()}
    arrays |= {"the sensors": state.physics.sensordata, "the forces": state.physics.history}
    arrays |= {name: state.physics.data(name) for name in ("ctrl", "xfrc_applied")}
    return {name: array.tobytes() for name, array in (arrays | state.fields).items()}


def _parting_rounds(terms: list[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """Each term is in its own half of the rounds, and no such half holds another."""
    rounds = next(n for n in count(2) if math.comb(n, n // 2) >= len(terms))
    halves = dict(zip(terms, combinations(range(rounds), rounds // 2), strict=False))
    for number in range(rounds):
        yield [term for term, half in halves.items() if number in half]


def _exploration(subject: Subject) -> Iterator[Readings]:
    """Observations of many worlds under held random actions, then of the reference's episode."""
    envs = subject.new_env(16, noise=0.0)
    holds = max(25 // subject.task.control_steps**2, 1)
    for action in np.repeat(actions(envs, holds, size=0.6), 8, axis=0):
        yield observed(envs, envs.step(action)[0])
    if reference_path(subject.id):
        policy, nominal = load_policy(subject.id), {"noise": 0.0, "randomize": False}
        envs = subject.new_env(1, **nominal)
        keyed = subject.new_env(1, flat=False, **nominal)  # The same world, as a planner sees it.
        seen = keyed.reset(seed=0)[0]
        for _ in range(envs.max_episode_steps or 1000):
            seen = keyed.step(action := policy(seen))[0]
            yield observed(envs, envs.step(action)[0])


def _two_steps(env: Any) -> Readings:
    return rollout(env, actions(env, 2))[-1]


def _one(state: State) -> Array:
    return state.steps * 0 + 1

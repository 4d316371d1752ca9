"""Dropping, replacing or adding any term works, or is refused at once with the cause."""

import copy
import dataclasses
import re
from collections.abc import Mapping

import gymnasium as gym
import numpy as np
import pytest
from helpers import actions, play, started

import locomanip
from locomanip.core.overrides import configure
from locomanip.events import ControlDelay

VALUED = ("observations", "critic_observations", "rewards")


def readings(env_id, **changes):
    """Every observation and reward after two steps, by its group and its name."""
    env = started(env_id, privileged=True, noise=0.0, **changes)
    observation, *_, info = play(env, actions(env, 2))[-1]
    env.close()
    assert all(np.isfinite(values).all() for values in observation.values())
    seen = {
        (group, name): observation[key][span]
        for group, key in zip(VALUED, ("actor", "critic"), strict=False)
        for name, span in env.layout[key].items()
    }
    return seen | {("rewards", name): paid for name, paid in info["reward_terms"].items()}


def test_no_observation_or_reward_depends_on_another_being_there(any_id):
    """Each round drops the terms whose number has a bit set, or clear. That parts every pair."""
    task, whole = locomanip.task_of(any_id), readings(any_id)
    names = {group: list(getattr(task, group)) for group in VALUED}
    for bit in range(max(map(len, names.values())).bit_length()):
        for dropped in (0, 1):
            changes = {
                group: {name: None for i, name in enumerate(own) if i >> bit & 1 == dropped}
                | {"mine": lambda state: state.steps}
                for group, own in names.items()
            }
            left = {key: v for key, v in readings(any_id, **changes).items() if key[1] != "mine"}
            assert not any(name in changes[group] for group, name in left)
            np.testing.assert_equal(left, {key: whole[key] for key in left})


def test_every_observation_reward_and_termination_can_be_replaced(any_id):
    task = locomanip.task_of(any_id)
    changes = {g: dict.fromkeys(getattr(task, g), (lambda s: s.steps * 0 + 1, 2.0)) for g in VALUED}
    never = dict.fromkeys(task.terminations, lambda state: state.steps < 0)
    for (group, _), value in readings(any_id, terminations=never, **changes).items():
        assert value == pytest.approx(2 * 0.02 * task.control_steps if group == "rewards" else 2)


def test_dropping_an_event_or_a_termination_works_or_names_what_needs_it(any_id):
    """To replace an event with one that does nothing is to drop it."""
    task = configure(locomanip.task_of(any_id))
    for group in ("events", "terminations"):
        for name in getattr(task, group):
            try:
                env = gym.make(any_id, flat=True, privileged=True, **{group: {name: None}})
            except ValueError as error:
                assert re.search("which no term sets|the termination 'success'", str(error))
                continue
            env.reset(seed=0)
            observation, reward, _, _, info = play(env, actions(env, 2))[-1]
            assert np.isfinite([*observation["actor"], reward]).all(), name
            assert not info["diverged"], name
            env.close()


def test_a_delay_can_be_added_to_any_joints(any_id):
    task = locomanip.task_of(any_id)
    late = {"delay": ControlDelay(tuple(task.pose), 4)}
    prompt, delayed = (started(any_id, randomize=False, events=own) for own in (None, late))
    for env in (prompt, delayed):
        play(env, actions(env, 8))
    assert abs(prompt.data.qpos - delayed.data.qpos).max() > 1e-4


def mappings(value, seen):
    """All that can be reached from a task."""
    if id(value) in seen or isinstance(value, type):
        return
    seen[id(value)] = value
    if isinstance(value, Mapping | list | set | np.ndarray):
        yield value
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from mappings(part, seen)


def test_nothing_in_a_task_can_be_changed_in_place(any_id):
    task = locomanip.task_of(any_id)
    for part in mappings((task, copy.deepcopy(task)), {}):
        with pytest.raises(TypeError, match="read-only"):
            part.clear()


def test_no_key_of_ours_is_a_name_that_a_user_might_choose(any_id):
    state = started(any_id, privileged=True).loop.state
    spelt = [key for key in (*state.memories, *state._constants) if isinstance(key, str)]
    assert not spelt

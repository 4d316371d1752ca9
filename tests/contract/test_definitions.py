"""Our tasks are shared by all who import them, and share their state with users' terms."""

import copy
import dataclasses
from collections.abc import Mapping

import numpy as np
import pytest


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


def test_nothing_in_a_task_can_be_changed_in_place(subject):
    for part in mappings((subject.task, copy.deepcopy(subject.task)), {}):
        with pytest.raises(TypeError, match="read-only"):
            part.clear()


def test_no_key_of_ours_is_a_name_that_a_user_might_choose(subject):
    state = subject.env().loop.state
    spelt = [key for key in (*state.memories, *state._constants) if isinstance(key, str)]
    assert not spelt

"""The task runs on MuJoCo Warp as it does on native MuJoCo. Warp's CPU device needs no GPU."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import SkipTest

import numpy as np

from locomanip.testing.rollouts import (
    actions,
    expect,
    expect_same,
    listed,
    observed,
    play,
    readings,
)
from locomanip.testing.subject import WARP, WORLDS, Subject, at_joints, without_events


def both_backends_draw_the_same_commands_and_noise(subject: Subject) -> None:
    """A seed starts the same episode on both."""
    pair = subject.env(8, device=WARP), subject.env(8)
    warp, cpu = (observed(envs, envs.reset(seed=4)[0]) for envs in pair)
    actor = {name: values for name, values in warp.items() if name.startswith("observation")}
    expect_same([actor], [cpu], "The backends start differently.", tolerance=1e-5)


def both_backends_agree_step_by_step(subject: Subject) -> None:
    """Each step starts from the CPU's state, since contact makes free rollouts drift apart.

    The models are nominal, since Warp takes its own from a pool. A contact that one backend finds
    a physics step earlier shows in a few rows, so the worst tenth of them does not count.
    """
    kwargs: dict[str, Any] = {"randomize": False, "events": without_events(subject.id, "model")}
    kwargs |= {"autoreset_mode": "disabled", **at_joints(subject.id)}
    warp, cpu = (subject.new_env(WORLDS, device=device, **kwargs) for device in (WARP, "cpu"))
    gaps = []
    for action in actions(cpu, 40):
        for name in ("qpos", "qvel", "qacc_warmstart"):
            warp.loop.physics.data(name)[:] = warp.loop.physics.asarray(cpu.loop.physics.data(name))
        got, wanted = (readings(envs, envs.step(action)) for envs in (warp, cpu))
        types = {got[name].dtype for name in got} - {np.dtype(bool), np.dtype(np.float32)}
        expect(not types, f"MuJoCo Warp returns values of the type {types}.")
        ends = {"terminated": got["terminated"]}
        expect_same([ends], [wanted], "An episode ends on one backend only.")
        gaps.append({name: abs(1.0 * got[name] - wanted[name]) for name in got})
    limits = {name: 0.02 for name in gaps[0] if "observation '" in name} | {"total reward": 1e-4}
    typical = {n: np.quantile(np.concatenate([gap[n] for gap in gaps]), 0.9, 0) for n in limits}
    apart = [f"{n} by {gap.max():.2g}" for n, gap in typical.items() if not gap.max() < limits[n]]
    expect(not apart, f"The backends differ in {listed(apart)}.")


def every_term_can_be_captured_in_a_graph(subject: Subject) -> None:
    """Unless it is marked `eager`. Any other that runs eagerly slows a GPU by mistake."""
    with _runtime_warnings() as messages:
        subject.new_env(1, device=WARP)
    obstacles = [message for message in messages if "is marked `eager`" not in message]
    expect(not obstacles, "\n".join(obstacles))


def the_buffers_hold_the_contacts_of_a_fall(subject: Subject) -> None:
    """`Task.max_contacts` and `max_constraints` have to leave room for a robot on the ground."""
    kwargs = {"autoreset_mode": "disabled", **at_joints(subject.id)}
    envs = subject.new_env(2, device=WARP, **kwargs)
    with _runtime_warnings() as messages:
        steps = play(envs, np.repeat(actions(envs, 9, size=1.0), 10, axis=0))
    expect(not messages, "\n".join(messages))
    expect(not envs.diverged_count, "The physics diverges under large actions.")
    if not any(step[2].any() for step in steps):
        raise SkipTest("Large random actions end no episode.")


@contextmanager
def _runtime_warnings() -> Iterator[list[str]]:
    """The list fills as the block ends."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as caught:
        yield messages
    messages += [str(own.message) for own in caught if own.category is RuntimeWarning]

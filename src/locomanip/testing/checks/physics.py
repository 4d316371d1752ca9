"""What terms read is current, and a world that blows up harms no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import mujoco
import numpy as np

from locomanip import sensors
from locomanip.core import Array, State
from locomanip.testing.rollouts import (
    FailAt,
    actions,
    expect,
    expect_finite,
    expect_same,
    of_worlds,
    play,
    readings,
    rollout,
)
from locomanip.testing.subject import BRIEF, WORLDS, Subject

_BLOWS = (("qvel", np.nan), ("qpos", np.nan), ("qvel", 1e7))


@contextmanager
def _quietly() -> Iterator[None]:
    """MuJoCo would warn of each divergence, on the screen and in a file in the current folder."""
    handler = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda message: None)
    try:
        yield
    finally:
        mujoco.set_mju_user_warning(handler)


def sensors_match_a_fresh_forward_pass(subject: Subject, device: str) -> None:
    """After a reset, a step and an autoreset."""
    envs = subject.env(WORLDS, device=device, **BRIEF)
    moves = actions(envs, BRIEF["max_episode_steps"])
    _expect_current_sensors(envs, "a reset", starting=True)
    play(envs, moves[:-1])
    _expect_current_sensors(envs, "a step", starting=False)
    play(envs, moves[-1:])
    _expect_current_sensors(envs, "an autoreset", starting=True)


def poses_are_those_of_the_observed_joint_state(subject: Subject) -> None:
    """`mj_step` alone would leave them one physics step behind."""
    model = subject.env().model
    named = [model.body(i).name for i in range(1, model.nbody) if model.body(i).name]
    body = named[(len(named) - 1) // 2]

    def position(state: State) -> Array:
        return sensors.position(state, body)

    env = subject.new_env(observations={"body": position, "qpos": lambda state: state.qpos})
    seen = rollout(env, actions(env, 10, size=1.0))[-1]
    data = mujoco.MjData(env.model)
    data.qpos = seen["observation 'qpos'"]
    mujoco.mj_kinematics(env.model, data)
    gap = abs(seen["observation 'body'"] - data.body(body).xpos).max()
    expect(gap < 2e-6, f"The body {body!r} is {gap:.2g} m from where the joints put it.")


@_quietly()
def a_diverged_world_ends_is_counted_and_harms_no_other(subject: Subject, device: str) -> None:
    """Whether a position or a speed turns NaN, or a speed is merely absurd."""
    envs, others = subject.env(WORLDS, device=device), slice(None, None, 2)
    moves = actions(envs, 3)
    wanted = of_worlds(rollout(envs, moves), others)
    for field, value in _BLOWS:
        when = f"After {value} in {field}"
        subject.env(WORLDS, device=device).loop.physics.data(field)[1, 0] = value
        steps = play(envs, moves)
        for number, step in enumerate(steps):
            flags = step[2].tolist(), step[4]["diverged"].tolist()
            ends = [False, number == 0, False]
            expect(flags == (ends, ends), f"{when}, terminated and diverged are {flags}.")
            expect_finite(readings(envs, step), when)
        seen = of_worlds([readings(envs, step) for step in steps], others)
        expect_same(seen, wanted, f"{when}, other worlds change.", tolerance=1e-4)
        expect(envs.diverged_count == 1, f"{when}, the count is {envs.diverged_count}.")


@_quietly()
def a_single_env_survives_divergence(subject: Subject) -> None:
    """Its next episode is as good as new."""
    env = subject.env()
    moves = actions(env, 3)
    wanted = rollout(env, moves)
    subject.env().data.joint(next(iter(subject.task.pose))).qvel = np.nan
    _, reward, terminated, _, info = step = env.step(moves[0])
    expect_finite(readings(env, step), "After NaN in qvel")
    flags = terminated, info["diverged"], env.diverged_count
    expect(flags == (True, True, 1), f"terminated, diverged and its count are {flags}.")
    expect(max([reward, *info["reward_terms"].values()]) <= 0, "To diverge earns a reward.")
    env.reset(seed=0)
    expect_same(rollout(env, moves), wanted, "A divergence outlasts the reset.")


@_quietly()
def diverging_pays_no_better_than_failing(subject: Subject) -> None:
    """Else a policy might learn to. World 0 blows up in the step in which its twin fails."""
    envs = subject.new_env(2, seed=[5, 5], terminations={"twin fails": FailAt(4, world=1)})
    moves = actions(envs, 4)[:, :1].repeat(2, 1)
    play(envs, moves[:3])
    envs.loop.state.qvel[0, 0] = 1e7
    _, (diverging, failing), terminated, _, info = envs.step(moves[3])
    flags = terminated.tolist(), info["diverged"].tolist()
    expect(flags == ([True, True], [True, False]), f"terminated and diverged are {flags}.")
    expect(
        diverging <= min(failing + 0.002 * abs(failing), 0),
        f"To diverge pays {diverging:.4g}, and to fail {failing:.4g}.",
    )


def _expect_current_sensors(envs: Any, moment: str, *, starting: bool) -> None:
    """Forces are those of the last physics step. At a start, MuJoCo Warp leaves them zero."""
    physics = envs.loop.physics
    model, data = physics.host(1)
    forces = np.repeat(model.sensor_needstage == mujoco.mjtStage.mjSTAGE_ACC, model.sensor_dim)
    current = physics.numpy(physics.sensordata[1])[~forces]
    fresh = np.allclose(current, data.sensordata[~forces], rtol=1e-7, atol=1e-4)
    expect(fresh, f"After {moment}, poses or velocities are out of date.")
    if starting:
        wanted = data.sensordata[forces] * (physics.xp is np)
        fresh = np.allclose(physics.numpy(physics.history[1, -1])[forces], wanted, 1e-7, 0)
        expect(fresh, f"After {moment}, the forces are not those of the new episode.")

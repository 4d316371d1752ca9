"""`locomanip bench`."""

import json as jsonlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np

from locomanip.cli.score import named_policy
from locomanip.cli.tasks import own_options
from locomanip.core.loop import Loop
from locomanip.core.nested import each_array
from locomanip.core.registry import spec_of
from locomanip.core.tables import markdown_table
from locomanip.evaluation.agents import Agent
from locomanip.physics.cpu import CpuBatch
from locomanip.physics.single import SingleWorld

WARM_UP_STEPS = 1
_MOVING = ("qpos", "qvel", "qacc_warmstart", "ctrl")


def bench(
    env_id: str = "G1Seated-v0",
    /,
    *,
    num_envs: int = 256,
    device: str = "cpu",
    num_threads: int | None = None,
    privileged: bool = False,
    compile: bool = False,
    policy: str | None = None,
    options: tuple[str, ...] = (),
    seconds: float = 10.0,
    json: bool = False,
) -> None:
    """Time a task against its bare physics, step by step from the same states.

    Args:
        env_id: The task.
        num_envs: Worlds in the batch.
        device: cpu or cuda.
        num_threads: CPU threads; all cores by default.
        privileged: Also compute the critic's observation.
        compile: Compile the task's terms, which needs a C++ compiler.
        policy: An id, an ONNX file, module:name or expert; not timed. By default random actions.
        options: The task's own, as in `--options holding=marker`.
        seconds: Roughly how long to time each interface.
        json: Print JSON instead of a table.
    """
    spec, agent = spec_of(env_id), Agent(named_policy(policy)) if policy else None
    kwargs = {"privileged": privileged, "compile": compile, **own_options(env_id, options)}
    batch = gym.make_vec(spec, num_envs, device=device, num_threads=num_threads, **kwargs)
    rows = [
        {"interface": "gym.make_vec", "device": device} | compare(batch, agent, seconds),
        {"interface": "gym.make", "device": "cpu"}
        | compare(gym.make(spec, **kwargs), agent, seconds),
    ]
    startup = startup_seconds(env_id)
    if json:
        print(
            jsonlib.dumps({"env_id": spec.id, "rates": rows, "startup_seconds": startup}, indent=2)
        )
    else:
        print(f"{markdown_table(rows, digits=2)}\n\nImport and gym.make: {startup:.2f} s")


def compare(env: Any, agent: Agent | None, seconds: float, start: Any = None) -> dict[str, Any]:
    """Take each step twice, bare and through the env, so that both meet the same contacts.

    `start` is a snapshot of a batch to begin from. The env is closed afterwards.
    """
    loop: Loop = env.unwrapped.loop
    physics, single = loop.physics, isinstance(env, gym.Env)
    bare_step, random = _bare_step(loop), np.random.default_rng(0)
    live = [*loop.state.memories.values(), *map(physics.data, _MOVING)]
    observation, _ = env.reset(seed=0)
    if start:
        env.restore(start)
        observation, _ = env.reset(options={"reset_mask": np.zeros(physics.num_worlds, bool)})
    if agent:
        agent.start(env, physics.num_worlds)
    host = partial(np.expand_dims, axis=0) if single else physics.numpy
    times: list[tuple[float, float]] = []
    elapsed = 0.0
    while elapsed < seconds or len(times) <= WARM_UP_STEPS:
        if agent:
            agent.reset(physics.numpy(loop.state.steps) == 0)
            action = physics.asarray(agent(each_array(host, observation))).reshape(
                physics.num_worlds, -1
            )
        else:  # A quarter of the range, which is about what a new policy explores.
            action = physics.asarray(random.uniform(-0.25, 0.25, loop.state.action.shape))
        before = [physics.copy(array) for array in live]
        loop.state.action[:] = action
        loop.task.action(loop.state)
        bare = sum(_timed(loop, bare_step)[0] for _ in range(loop.task.control_steps))
        for array, saved in zip(live, before, strict=True):
            array[:] = saved
        whole, (observation, _, *ends, _) = _timed(loop, env.step, action[0] if single else action)
        if single and any(ends):
            restart, (observation, _) = _timed(loop, env.reset)
            whole += restart
        times.append((bare, whole))
        elapsed += (bare + whole) * (len(times) > WARM_UP_STEPS)
    worlds = physics.num_worlds
    env.close()
    bare, whole = np.mean(times[WARM_UP_STEPS:], 0).tolist()
    return {
        "worlds": worlds,
        "steps_per_second": round(worlds / whole),
        "bare_steps_per_second": round(worlds / bare),
        "share_of_bare": bare / whole,
    }


def startup_seconds(env_id: str) -> float:
    """The median over three new interpreters of `import locomanip` and `gym.make`."""
    program = (
        "import sys, time; start = time.perf_counter(); import gymnasium, locomanip; "
        "gymnasium.make(sys.argv[1]); print(time.perf_counter() - start)"
    )
    command = [sys.executable, "-c", program, env_id]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(3))


def _bare_step(loop: Loop) -> Callable[[], object]:
    """One control step of physics with no terms. A batch also records and refreshes sensors."""
    physics = loop.physics
    if isinstance(physics, SingleWorld):
        return lambda: mujoco.mj_step(physics.model, physics.mjdata, physics.substeps)
    if isinstance(physics, CpuBatch):
        batch, out = physics.batch, {"sensordata": physics.history}
        return lambda: (
            batch.rollout(physics.substeps, record=["sensordata"], out=out),
            batch.forward(stage=mujoco.mjtStage.mjSTAGE_VEL),
        )
    return physics.step


def _timed(loop: Loop, function: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    loop.physics.wait()
    start = time.perf_counter()
    result = function(*args)
    loop.physics.wait()
    return time.perf_counter() - start, result

"""`compile=True`. Inductor takes a minute per id, so most tests here interpret the traced graphs.

`benchmarks/compiled.py` compares every id with its machine code.
"""

import sys
from dataclasses import dataclass
from functools import partial
from itertools import cycle

import gymnasium as gym
import numpy as np
import pytest
import torch
import torch._inductor.config
from helpers import CHIP, IDS, INSERT, REORIENT, WALK, WHOLE, tired

import locomanip
from locomanip.core.compiling import compiler, kernels
from locomanip.learning import Stage
from locomanip.learning.generic import SMALL_PPO
from locomanip.testing.rollouts import largest_gap


@pytest.fixture
def graphs(monkeypatch):
    """Those that were traced. They run in torch's interpreter."""
    traced = []

    def interpreted(graph, inputs, threads):
        traced.append(graph)
        return compiler._like_numpy()(partial(torch.fx.GraphModule({}, graph), *inputs))

    monkeypatch.setattr(compiler, "kernel", interpreted)
    return traced


def gap(env_id=WALK, steps=8, **kwargs):
    make = partial(gym.make_vec, env_id, 3, num_threads=1, max_episode_steps=2, **kwargs)
    return largest_gap(make(), make(compile=True), steps)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("env_id", sorted(set(IDS) - {REORIENT, INSERT, WHOLE}))
def test_every_term_is_traced_and_agrees_across_resets(env_id, graphs):
    assert gap(env_id, 6, privileged=True) < 1e-5
    assert len(graphs) >= 3


def test_work_between_beats_is_left_out(graphs):
    gym.make(CHIP, compile=True)
    solving = [graph for graph in graphs if "aten.eye" in str(graph)]
    assert len(solving) == 1, "The arm's targets are solved for in one control step of five."


def numpy_only(state):
    return np.linalg.norm(state.joint_vel.copy(), axis=1)


def branching(state):
    return state.joint_pos[:, 0] * (2.0 if (state.steps > 1).any() else 1.0)


def remembering(state):
    update = lambda state, old: old + numpy_only(state)  # noqa: E731
    return state.memory(remembering, update=update)


def hoarding(state):
    total = state.constant(hoarding, lambda: [state.physics.zeros()])[0]
    total += 1
    return total * (state.steps < 0)


def skipping(state):
    return state.constant(skipping, lambda: state.qvel[:, 6:12:2]).sum(-1)


@dataclass
class Eager:
    eager = True

    def __call__(self, state):
        return state.joint_pos[:, 0]


@pytest.mark.parametrize("term", [numpy_only, branching, remembering, hoarding, skipping, Eager()])
def test_a_term_that_cannot_be_traced_runs_eagerly_with_one_warning(term, graphs):
    with pytest.warns(RuntimeWarning, match="reward 'mine' cannot be compiled") as caught:
        assert gap(rewards={"mine": (term, 1.0)}) < 1e-5
    assert len(caught) == 1


def test_an_eager_observation_keeps_its_place(graphs):
    with pytest.warns(RuntimeWarning, match="observation 'mine'"):
        assert gap(observations={"mine": numpy_only}) < 1e-5


def scheduled(state):
    return state.joint_pos[:, 0] * state.constant("weight", lambda: state.physics.asarray([1.0]))


def test_commands_constants_and_the_curriculum_stay_live(graphs):
    changes = {"terminations": {"tired": tired}, "rewards": {"scheduled": scheduled}}
    envs = [gym.make(WALK, compile=own, **changes) for own in (False, True)]
    for env in envs:
        env.unwrapped.set_curriculum(0.2)
        env.unwrapped.loop.state.constant("weight", None)[:] = 50.0
    assert largest_gap(*envs, 20) < 1e-5
    for env in envs:
        env.unwrapped.set_command((0.3, 0.0, -0.2))
    assert largest_gap(*envs, 4) < 1e-5


def test_train_and_evaluate_pass_it_on(graphs):
    stage = Stage(SMALL_PPO.but(worlds=4, horizon=4, actor=(8,), critic=(8,)), 16)
    locomanip.train(WALK, (stage,), compile=True, episodes=0)
    assert len(graphs) == 3
    fall = partial(locomanip.evaluate, WALK, lambda rows: np.ones((len(rows), 29)), episodes=2)
    assert fall(compile=True).metrics == pytest.approx(fall().metrics, rel=1e-4)
    assert len(graphs) == 6


def test_machine_code_agrees_and_comes_from_the_disk_next_time(graphs, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    # Of each env's three graphs, that of the rewards is compiled.
    ways = cycle((compiler.kernel, kernels.kernel, compiler.kernel))
    monkeypatch.setattr(compiler, "kernel", lambda *args: next(ways)(*args))
    task = locomanip.task_of(WALK)
    few = {
        "rewards": dict.fromkeys(list(task.rewards)[1:]),
        "observations": dict.fromkeys(list(task.observations)[1:]),
    }
    assert gap(**few) < 1e-5
    assert len(list(kernels.cache_folder().glob("*.pt2"))) == 1
    monkeypatch.delattr(kernels, "_compile")
    few["rewards"]["linear_tracking"] = 5.0
    assert gap(**few) < 1e-5


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with (
        torch._inductor.config.patch({"cpp.cxx": ("no-such-compiler",)}),
        pytest.raises(FileNotFoundError, match=r"needs a C\+\+ compiler. Install"),
    ):
        gym.make(WALK, compile=True)
    for name in [name for name in sys.modules if name.startswith("locomanip.core.compiling")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match="`compile` extra"):
        gym.make(WALK, compile=True)

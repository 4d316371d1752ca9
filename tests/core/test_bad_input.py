"""Bad input gets one clear error, and the env stays usable."""

import sys

import gymnasium as gym
import numpy as np
import pytest
import torch
from helpers import SEATED, WALK, actions, assert_same, play, run_python, started

from locomanip import sensors
from locomanip.events import Randomize
from locomanip.physics import room
from locomanip.rewards import Deviation, success


@pytest.mark.parametrize("num_envs", [None, 2])
def test_a_bad_action_changes_nothing(num_envs):
    env, twin = started(SEATED, num_envs), started(SEATED, num_envs)
    good = actions(env, 2)
    for bad in (good[0][..., :5], good[0][0], good[:1]):
        with pytest.raises(ValueError, match=r"of shape \(.*29"):
            env.step(bad)
    with pytest.raises(ValueError, match="NaN"):
        env.step(good[0] * np.nan)
    assert_same(play(env, good), play(twin, good))


def test_nan_actions_are_refused_on_warp():
    envs = started(WALK, 2, device="warp-cpu", randomize=False)
    with pytest.raises(ValueError, match="NaN, first in world 1"):
        envs.step(torch.tensor([[0.0], [torch.nan]]).expand(2, 29))
    assert envs.step(torch.zeros(2, 29, requires_grad=True))[0].isfinite().all()


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"rewards": {"posure": 1.0}}, "no term 'posure'. Valid names: .*posture"),
        ({"observations": {"gyr": None}}, "no term 'gyr'. Valid names: gyro"),
        ({"events": {"shove": None}}, "no term 'shove'. Valid names: .*push"),
        ({"rewards": {"posture": float("nan")}}, "finite number"),
        ({"rewards": {"posture": "0.5"}}, "finite number"),
        ({"rewards": {"posture": (lambda s: s.steps, 1, 2)}}, "finite number"),
        ({"rewards": ["posture"]}, "must be a dict"),
        ({"terminations": {"off_seat": 2.0}}, "must be a term or None"),
        (
            {"rewards": {"mine": lambda s: s.joint_pos}},
            r"'mine'.* shape \(1,\), not shape \(1, 29\)",
        ),
        ({"rewards": {"mine": lambda s: 1.0}}, "'mine'.* not a float"),
        ({"terminations": {"mine": lambda s: s.qpos}}, "termination 'mine' must return"),
        ({"observations": {"mine": lambda s: s.pose}}, "'mine' must return .* one row per world"),
        (
            {"observations": {"mine": lambda s: sensors.up(s, "nose")}},
            "no site or body 'nose'.*pelvis",
        ),
        (
            {"events": {"mine": Randomize("body_mass", "tail", 0, 1)}},
            "No body matches 'tail'.*pelvis",
        ),
        ({"events": {"mine": Randomize("body_mas", "seat", 0, 1)}}, "body_mas"),
        ({"command": (1.0, 0.0)}, r"3 finite numbers \(vx, vy, yaw_rate\)"),
        ({"command": (1.0, 0.0, np.nan)}, "3 finite numbers"),
        ({"events": {"mine": Randomize("geom_size", "sole", 0, 1, axes=(7,))}}, "event 'mine'"),
        (
            {"rewards": {"mine": lambda s: s.commands["pose"]}},
            "'mine'.* no command 'pose'.*velocity",
        ),
        ({"rewards": {"mine": Deviation(("tail",))}}, "'mine'.* no 'tail'.*left_knee_joint"),
        ({"events": {"mine": lambda state: None}}, "event 'mine' does not work"),
        ({"terminations": {"diverged": lambda s: s.steps < 0}}, "uses the name 'diverged' itself"),
        ({"rewards": {"mine": success}}, "termination 'success', which this task lacks"),
        ({"noise": -1}, "noise must be"),
        ({"reward": {}}, "unexpected keyword argument 'reward'"),
    ],
)
def test_bad_arguments_name_their_cause(kwargs, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gym.make(SEATED, **kwargs)


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"num_envs": 0}, "num_envs must be"),
        ({"num_envs": 10**9}, "num_envs must be .* 262144"),
        ({"num_threads": -2}, "num_threads must be"),
        ({"max_episode_steps": -2}, "max_episode_steps.* must be"),
        ({"max_episode_steps": 0}, "max_episode_steps.* must be"),
        ({"device": "gpu"}, "device must be 'cpu', 'cuda'"),
        ({"device": "cuda:99"}, "needs an NVIDIA GPU"),
        ({"autoreset_mode": "never"}, "NextStep, SameStep, Disabled"),
        ({"render_mode": "human"}, "render_mode must be"),
    ],
)
def test_bad_vector_arguments_name_their_cause(kwargs, message):
    with pytest.raises((ValueError, RuntimeError), match=message):
        gym.make_vec(SEATED, **kwargs)


@pytest.mark.parametrize(("device", "free"), [("cpu", 10**8), ("warp-cpu", 10**9)])
def test_worlds_that_cannot_fit_are_refused_before_they_are_allocated(monkeypatch, device, free):
    monkeypatch.setattr(room, "free_host_bytes", lambda: free)
    with pytest.raises(ValueError, match=r"num_envs=10000 needs .* GB .* About \d+ worlds"):
        gym.make_vec(SEATED, 10_000, device=device)


def test_the_worlds_that_are_said_to_fit_do():
    program = """
import re, psutil, gymnasium as gym, locomanip.physics.room as room
room.free_host_bytes = lambda: 10**8
try:
    gym.make_vec("G1Walk-v0", 100_000)
except ValueError as error:
    count = int(re.search(r"About (\\d+)", str(error))[1])
before = psutil.Process().memory_info().rss
envs = gym.make_vec("G1Walk-v0", count, privileged=True)
envs.reset()
print(psutil.Process().memory_info().rss - before)
"""
    assert 0.3e8 < int(run_python(program).stdout) < 1e8


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "locomanip.physics.gpu", raising=False)
    monkeypatch.setitem(sys.modules, "mujoco_warp", None)
    with pytest.raises(ImportError, match=r'mujoco_warp is not installed.*pip install "\.\[gpu\]"'):
        gym.make_vec(SEATED, 2, device="cuda")


@pytest.mark.parametrize("group", ["rewards", "observations"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [(lambda x: x[:1], "must return an array of shape"), (lambda x: x * np.nan, "is not finite")],
)
def test_a_term_that_goes_wrong_later_is_named(group, fault, message):
    def term(state):
        return fault(state.qpos[:, 0]) if state.steps[0] == 2 else state.qpos[:, 0]

    envs = started(SEATED, 2, **{group: {"mine": term}})
    with pytest.raises(ValueError, match=f"'mine' {message}"):
        play(envs, actions(envs, 2))
    assert np.isfinite(play(envs, actions(envs, 1))[0][1]).all()


def test_misuse_of_an_env_is_explained():
    envs = gym.make_vec(SEATED, 2)
    with pytest.raises(gym.error.ResetNeeded):
        envs.step(np.zeros((2, 29)))
    with pytest.raises(ValueError, match="one seed or 2 seeds"):
        envs.reset(seed=[1])
    envs.reset(seed=[1, None])
    for env in (envs, gym.make(SEATED)):
        with pytest.raises(ValueError, match="no option 'mask'"):
            env.reset(options={"mask": np.array([True, False])})
    with pytest.raises(ValueError, match="reset_mask must be a boolean"):
        envs.reset(options={"reset_mask": np.array([0, 1])})
    with pytest.raises(ValueError, match=r"must lie in \[0, 1\]"):
        envs.set_curriculum(2)
    with pytest.raises(ValueError, match="another task, backend or number of worlds"):
        envs.restore(started(SEATED, 3).snapshot())
    envs.close()
    with pytest.raises(gym.error.ClosedEnvironmentError):
        envs.step(np.zeros((2, 29)))


def test_a_term_with_no_mirror_is_named():
    env = started(SEATED, observations={"mine": lambda state: state.qpos[:, :2]})
    with pytest.raises(ValueError, match="'mine' does not say how it mirrors"):
        env.mirror("actor")


@pytest.mark.parametrize(("field", "name"), [("geom_size", "seat"), ("body_mass", "pelvis")])
def test_a_draw_that_leaves_no_size_or_mass_is_refused_before_mujoco_meets_it(field, name):
    with pytest.raises(ValueError, match=f"set {field} of '{name}' to -"):
        started(SEATED, 2, events={"mine": Randomize(field, f"^{name}$", -99, -9)})


def test_too_little_memory_for_contacts_is_reported():
    def starve(spec):
        spec.memory = 14_000

    with pytest.raises(Exception, match="memory"):
        play(started(SEATED, edit_spec=starve), np.zeros((30, 29)))

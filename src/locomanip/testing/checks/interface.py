"""Gymnasium's conventions, and what `env.unwrapped` adds to them."""

import warnings
from functools import partial
from typing import Any
from unittest import SkipTest

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from locomanip.core import Array, State
from locomanip.testing.rollouts import actions, expect, expect_same, observed, play
from locomanip.testing.subject import BRIEF, WORLDS, Subject

_same = partial(data_equivalence, exact=True)


def the_checker_of_gymnasium_passes(subject: Subject) -> None:
    """With and without the critic's observation. Actions are floats in [-1, 1]."""
    for privileged in (False, True):
        with gym.make(subject.id, privileged=privileged) as env, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Box observation space m.* value is")
            check_env(env.unwrapped, skip_render_check=True)
            unit = gym.spaces.Box(-1, 1, env.action_space.shape, np.float32)
            expect(env.action_space == unit, f"The action space is {env.action_space}.")


def a_batch_equals_a_vector_of_single_envs(subject: Subject) -> None:
    """Gymnasium's own, in each autoreset mode, through failures and time-outs."""
    kwargs: Any = dict(subject.arguments, max_episode_steps=4, terminations={"tired": _tired})
    singles = [gym.make(subject.id, **kwargs) for _ in range(2)]
    makers: Any = [lambda env=env: env for env in singles]
    for mode in AutoresetMode:
        ours = subject.new_env(2, autoreset_mode=mode, **kwargs)
        named = ours.metadata["autoreset_mode"] is ours.autoreset_mode is mode
        expect(named, f"The batch does not say that it runs in {mode}.")
        theirs = SyncVectorEnv(makers, autoreset_mode=mode)
        _expect_the_same_episodes(ours, theirs, f"In {mode}, a batch parts from single envs.")


def call_gives_a_result_per_world(subject: Subject) -> None:
    """As in Gymnasium's own vector envs."""
    envs = subject.env(WORLDS)
    wanted = {
        "set_curriculum": (envs.call("set_curriculum", 0.5), (None,) * WORLDS),
        "curriculum": (envs.call("curriculum"), (0.5,) * WORLDS),
        "state": (envs.call("state"), tuple(envs.state())),
        "render": (envs.call("render"), (None,) * WORLDS),
    }
    for name, pair in wanted.items():
        expect(_same(*pair), f"call({name!r}) gives {pair[0]}.")


def vector_wrappers_read_the_infos(subject: Subject) -> None:
    """They need a mask beside each entry."""
    batch = subject.env(WORLDS, autoreset_mode="next_step", max_episode_steps=3)
    envs = DictInfoToList(RecordEpisodeStatistics(batch))
    envs.reset(seed=0)
    steps = play(envs, actions(envs, 3))
    rewards, info = [step[1][1] for step in steps], steps[-1][4][1]
    expect(np.isclose(info["episode"]["r"], sum(rewards)), "An episode's return is wrong.")
    terms = sum(info["reward_terms"].values())
    expect(np.isclose(terms, rewards[-1]), "A world's reward terms are not its own.")


def layout_and_slots_cover_every_value(subject: Subject) -> None:
    """Policy files and mirrors rely on them."""
    env = subject.env()
    for group, space in {**env.observation_space, "action": env.action_space}.items():
        covered = [i for span in env.layout[group].values() for i in range(span.start, span.stop)]
        expect(covered == list(range(space.shape[0])), f"The layout of the {group} has gaps.")
        named = sum(len(slots.names) for slots in env.slots[group].values())
        expect(named == len(covered), f"The {group} has {len(covered)} values and {named} slots.")


def privileged_changes_neither_the_actor_nor_the_state(subject: Subject) -> None:
    """Without it, the critic's terms run only when `state()` asks for them."""
    plain, privileged = subject.new_env(privileged=False), subject.env()
    moves = actions(plain, 8)
    seen = {"actor": play(plain, moves)[-1][0], "critic": plain.state()}
    expect_same(
        [observed(plain, seen)],
        [observed(privileged, play(privileged, moves)[-1][0])],
        "It matters how often the critic's terms run. Give a memory of theirs an `update`.",
    )
    expect(plain.state() in plain.state_space, "state() lies outside state_space.")


def actions_are_clipped_before_use_and_before_being_observed(subject: Subject) -> None:
    """Infinity too."""
    env = subject.env()
    moves = actions(env, 3, size=50.0)
    moves[0, 0] = np.inf
    wild = play(env, moves)
    tame = play(subject.env(), moves.clip(-1, 1))
    expect(_same(wild, tame), "An action beyond [-1, 1] acts unlike the clipped one.")


def what_a_step_returns_is_never_overwritten(subject: Subject, device: str) -> None:
    """A learner keeps it in a buffer, without a copy."""
    envs = [subject.env(WORLDS, device=device, **BRIEF)]
    for env in [*envs, subject.env()] if device == "cpu" else envs:
        kept = _arrays_in(play(env, actions(env, 3)))
        copies = [array.copy() for array in kept]
        play(env, actions(env, 1, seed=1))
        env.reset()
        expect(_same(kept, copies), "A later step or reset changes what a step has returned.")


def every_world_renders_as_a_single_env_does(subject: Subject) -> None:
    """Also after another env has closed, and freed what it drew with."""
    small: dict[str, Any] = {"render_mode": "rgb_array", "render_size": (96, 72)}
    envs, env = subject.new_env(2, **small), subject.new_env(seed=1, **small)
    action = actions(envs, 1)[0]
    envs.step(action)
    env.step(action[1])
    try:
        frames = envs.render()
    except RuntimeError as error:
        if "OpenGL" in str(error):
            raise SkipTest(str(error)) from error
        raise
    frame = env.render()
    form = len(frames), frame.shape, frame.dtype
    expect(form == (2, (72, 96, 3), np.uint8), f"The frames' number, shape and type are {form}.")
    expect(frame.std() > 10, "The frame is all but blank. Has the scene a floor and a light?")
    expect(abs(frames[1].astype(int) - frame).mean() < 0.5, "A batch draws another picture.")
    frame = env.render()  # A canvas's very first frame may round a pixel another way.
    envs.close()
    expect(_same(env.render(), frame), "The picture changes when another env closes.")
    env.close()


def _expect_the_same_episodes(ours: Any, theirs: Any, cause: str) -> None:
    def compare(mine: Any, wanted: Any) -> None:
        expect_same([observed(ours, mine)], [observed(ours, wanted)], cause)

    compare(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    mode, endings = ours.autoreset_mode, np.zeros(2)
    for action in actions(ours, 12):
        (seen, *rest, info), (wanted, *others, their_info) = ours.step(action), theirs.step(action)
        compare(seen, wanted)
        expect(np.array_equal(rest, others), f"{cause} Their rewards or endings differ.")
        endings += np.sum(rest[1:], 1)
        ended = rest[1] | rest[2]
        if ended.any() and mode is AutoresetMode.SAME_STEP:
            for key in ("final_obs", "_final_obs"):
                expect(_same(list(info[key]), list(their_info[key])), f"{cause} {key} differs.")
        if ended.any() and mode is AutoresetMode.DISABLED:
            compare(*(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)))
    expect(endings.all(), "No episode lasts for 4 steps.")


def _tired(state: State) -> Array:
    return state.uniform(0, 1)[:, 0] < 0.15


def _arrays_in(value: Any) -> list[np.ndarray]:
    """They share the memory of what `value` holds."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) is np.dtype(object):
        return [array for item in value for array in _arrays_in(item)]
    return [] if value is None else [np.asarray(value)]

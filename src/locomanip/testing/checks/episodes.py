"""Where one episode ends and the next begins."""

import numpy as np
from gymnasium.vector import AutoresetMode

from locomanip.testing.rollouts import (
    FailAt,
    actions,
    expect,
    expect_same,
    observed,
    of_worlds,
    play,
    rollout,
)
from locomanip.testing.subject import BRIEF, WORLDS, Subject, require_extra


def the_last_observation_is_that_of_an_episode_that_goes_on(subject: Subject) -> None:
    """A learner bootstraps from it at a time-out, in each autoreset mode."""
    twin = subject.env(WORLDS)
    moves = actions(twin, BRIEF["max_episode_steps"])
    wanted = observed(twin, play(twin, moves)[-1][0])
    for mode in AutoresetMode:
        envs = subject.env(WORLDS, **BRIEF | {"autoreset_mode": mode.name.lower()})
        last, _, _, truncated, info = play(envs, moves)[-1]
        expect(truncated.all(), f"In {mode}, a world is not truncated at the step limit.")
        if mode is AutoresetMode.SAME_STEP:
            last = {group: np.stack([row[group] for row in info["final_obs"]]) for group in last}
        expect_same([observed(envs, last)], [wanted], f"In {mode}, a time-out changes it.")


def resetting_one_world_and_reading_leave_the_others_alone(subject: Subject) -> None:
    """Terms run for all worlds at any world's reset, so they have to keep to the mask."""
    envs, others = subject.env(WORLDS), slice(None, None, 2)
    moves = actions(envs, 12)
    wanted = rollout(envs, moves)
    play(subject.env(WORLDS), moves[:6])
    after = observed(envs, envs.reset(options={"reset_mask": np.array([False, True, False])})[0])
    expect(np.array_equal(envs.state(), envs.state()), "To read state() changes it.")
    expect(not envs.loop.state.actions[1].any(), "A new episode remembers the last actions.")
    expect_same(
        of_worlds([after, *rollout(envs, moves[6:])], others),
        of_worlds(wanted[5:], others),
        "The reset of one world changes others. An event has to keep to its mask.",
    )


def a_learner_can_tell_a_time_out_from_a_fall_on_the_last_step(subject: Subject) -> None:
    """Through the adapter for rsl_rl, which has one flag for both."""
    adapter = require_extra("locomanip.adapters.rsl_rl", "ppo").RslRlVecEnv
    kwargs = {name: value for name, value in subject.arguments.items() if name == "task"}
    falls = {"fall": FailAt(4, world=0)}
    env = adapter(subject.id, WORLDS, seed=0, max_episode_steps=4, terminations=falls, **kwargs)
    twin = subject.env(WORLDS)
    moves = actions(twin, 4)
    seen, _, dones, extras = play(env, require_extra("torch", "ppo").tensor(moves))[-1]
    wanted = observed(twin, play(twin, moves)[-1][0])
    flags = dones.tolist(), extras["time_outs"].tolist()
    expect(flags == ([True] * 3, [False, True, True]), f"The dones and time-outs are {flags}.")
    expect_same([observed(twin, extras["final_obs"])], [wanted], "final_obs is not the last.")
    for group, last in extras["final_obs"].items():
        expect((seen[group] != last).any(), f"The {group} does not see the new episode.")

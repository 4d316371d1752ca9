"""Episode boundaries, and what a step returns."""

import copy

import mujoco
import numpy as np
import pytest
import torch
from helpers import (
    BY_TOUCH,
    CHIP,
    FRUIT,
    STAGE_2,
    VALVE,
    WHOLE,
    WHOLE_V1,
    FailAt,
    actions,
    assert_same,
    model_draws,
    play,
    started,
)

from locomanip import rewards, sensors
from locomanip.adapters.rsl_rl import RslRlVecEnv
from locomanip.observations import Constant, Loads
from locomanip.tasks.touch.station import variable


@pytest.mark.parametrize("mode", ["next_step", "same_step", "disabled"])
def test_the_last_observation_is_that_of_a_twin_that_goes_on(env_id, mode):
    envs = started(env_id, 2, privileged=True, autoreset_mode=mode, max_episode_steps=5)
    twin = started(env_id, 2, privileged=True)
    moves = actions(envs, 5)
    last, _, _, truncated, info = play(envs, moves)[-1]
    assert truncated.all()
    if mode == "same_step":
        last = {group: np.stack([row[group] for row in info["final_obs"]]) for group in last}
    assert_same(last, play(twin, moves)[-1][0])


def test_rsl_rl_can_tell_a_time_out_from_a_fall_on_the_last_step(env_id):
    env = RslRlVecEnv(env_id, 2, seed=0, max_episode_steps=4, terminations={"fall": FailAt(4, 0)})
    twin = started(env_id, 2, privileged=True)
    for action in actions(twin, 4):
        observation, _, dones, extras = env.step(torch.tensor(action))
        wanted = twin.step(action)[0]
    assert dones.tolist() == [True, True]
    assert extras["time_outs"].tolist() == [False, True]
    for group in wanted:
        assert_same(extras["final_obs"][group].numpy(), wanted[group])
        assert not np.array_equal(observation[group].numpy(), wanted[group])


def test_successive_episodes_differ_in_all_that_is_randomised(env_id):
    envs = started(env_id, 1, noise=0.0, autoreset_mode="same_step", max_episode_steps=1)
    state = envs.loop.state
    variables = [
        (variable, n) for e in state.task.events.values() for n in getattr(e, "ranges", ())
    ]
    draws = []
    for action in actions(envs, 3):
        observation = envs.step(action)[0]
        drawn = [state.fields[name] for name, _ in model_draws(envs)]
        drawn += [values for key, values in state.memories.items() if key in variables]
        start = np.append(state.qpos, state.data("mocap_pos"))
        seen = [] if env_id == STAGE_2 else [observation]  # It sees nothing of its scene.
        draws.append(copy.deepcopy([*seen, start, *drawn]))
    assert drawn
    for first, second, third in zip(*draws, strict=True):
        assert len({first.tobytes(), second.tobytes(), third.tobytes()}) == 3


@pytest.mark.parametrize("steps", [0, 2, 3], ids=["reset", "step", "autoreset"])
def test_sensors_match_a_fresh_forward_pass(env_id, device, steps):
    envs = started(env_id, 2, device=device, autoreset_mode="same_step", max_episode_steps=3)
    play(envs, actions(envs, steps))
    physics = envs.loop.physics
    model, data = physics.host(1)
    forces = np.repeat(model.sensor_needstage == mujoco.mjtStage.mjSTAGE_ACC, model.sensor_dim)
    current = physics.numpy(physics.sensordata[1])
    np.testing.assert_allclose(current[~forces], data.sensordata[~forces], atol=1e-4)
    if steps != 2:
        wanted = data.sensordata[forces] * (device == "cpu")
        np.testing.assert_allclose(physics.numpy(physics.history[1, -1])[forces], wanted)


def test_a_used_env_repeats_a_new_one(env_id):
    used, new = started(env_id, seed=9, privileged=True), started(env_id, seed=1, privileged=True)
    used.data.xfrc_applied[1] = 5.0
    play(used, actions(used, 30, seed=5, size=1.0))
    used.reset(seed=1)
    assert_same(play(used, actions(used, 20)), play(new, actions(new, 20)))


def test_resetting_one_world_and_reading_leave_the_others_alone(env_id):
    envs, twin = (started(env_id, 3, privileged=True) for _ in range(2))
    moves = actions(envs, 12)
    before = play(envs, moves[:6])[-1][0]
    after, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert_same(envs.state(), envs.state())
    assert not envs.loop.state.actions[1].any()
    last, wanted = play(envs, moves[6:])[-1][0], play(twin, moves)[-1][0]
    for group in before:
        assert_same(after[group][::2], before[group][::2])
        assert_same(last[group][::2], wanted[group][::2])


@pytest.mark.parametrize(("num_envs", "device"), [(None, None), (2, "cpu"), (2, "warp-cpu")])
def test_what_a_step_returns_is_never_overwritten(env_id, num_envs, device):
    kwargs = {"device": device, "autoreset_mode": "same_step"} if num_envs else {}
    env = started(env_id, num_envs, privileged=True, terminations={"end": FailAt(2)}, **kwargs)
    kept = play(env, actions(env, 2))
    frozen = copy.deepcopy(kept)
    play(env, actions(env, 1, seed=1))
    env.reset()
    assert_same(arrays_in(kept), arrays_in(frozen))


def arrays_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) is np.dtype(object):
        return [array for item in value for array in arrays_in(item)]
    return [value.numpy() if torch.is_tensor(value) else value]


def test_poses_are_those_of_the_observed_joint_state(env_id):
    def tip(state):
        return sensors.position(state, state.model.body(state.model.nbody // 2).name)

    env = started(env_id, observations={"tip": tip, "qpos": lambda state: state.qpos})
    observation, layout = play(env, actions(env, 10, size=1.0))[-1][0], env.layout["actor"]
    data = mujoco.MjData(env.model)
    data.qpos = observation[layout["qpos"]]
    mujoco.mj_kinematics(env.model, data)
    np.testing.assert_allclose(
        observation[layout["tip"]], data.xpos[env.model.nbody // 2], atol=1e-6
    )


NOT_YET = dict.fromkeys((WHOLE, WHOLE_V1, VALVE, CHIP, FRUIT), "touch") | {STAGE_2: "command"}
"""These grip, or walk, only after some seconds. Their references could not score without."""


def test_no_observation_is_constant(env_id):
    envs = started(env_id, 48, privileged=True, noise=0.0)
    held = np.repeat(actions(envs, 25 // envs.loop.task.control_steps**2, size=0.6), 8, axis=0)
    seen = np.concatenate([step[0]["critic"] for step in play(envs, held)])
    # A table has one height, for example.
    varies = np.any if env_id in (*BY_TOUCH, STAGE_2) else np.all
    constant = [n for n, span in envs.layout["critic"].items() if not varies(seen[:, span].std(0))]
    constant = [name for name in constant if name != NOT_YET.get(env_id)]
    terms = envs.loop.task.critic_observations
    # Nothing loads a hand here until it grips; test_h1_2_chores.py checks those forces.
    assert all(isinstance(terms[name].term, Constant | Loads) for name in constant), constant


def test_timers_do_not_depend_on_the_clock(env_id):
    early, late = started(env_id, privileged=True), started(env_id, privileged=True)
    late.data.time = 10_000.0
    assert_same(play(late, actions(late, 60)), play(early, actions(early, 60)))


def test_terms_add_up_and_the_failing_step_earns_no_survival(env_id):
    env = started(env_id, rewards={"alive": (rewards.alive, 5.0)}, terminations={"end": FailAt(3)})
    steps = play(env, actions(env, 3))
    for _, reward, _, _, info in steps:
        assert sum(info["reward_terms"].values()) == pytest.approx(reward)
    bonus = 5.0 * env.loop.state.period
    assert [step[4]["reward_terms"]["alive"] for step in steps] == pytest.approx([bonus, bonus, 0])
    assert steps[-1][4]["terminations"]["end"]


def test_actions_are_clipped_before_use_and_before_being_observed(env_id):
    wild, tame = started(env_id), started(env_id)
    moves = actions(wild, 3, size=50.0)
    moves[0, 0] = np.inf
    assert_same(play(wild, moves), play(tame, moves.clip(-1, 1)))

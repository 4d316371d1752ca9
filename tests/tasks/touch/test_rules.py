"""The six tasks of manipulation by touch: their rules, and what their actors may know."""

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import (
    BY_TOUCH,
    CHIP,
    FRUIT,
    INSERT,
    INSERT_V1,
    REORIENT,
    REORIENT_V1,
    VALVE,
    WHOLE,
    WHOLE_V1,
    assert_same,
    started,
)
from scipy.spatial.transform import Rotation

import locomanip
from locomanip.actions import plan
from locomanip.policies import Expert
from locomanip.tasks.touch.station import Draw, drawn


def keyed(env_id, num_envs=None, **kwargs):
    return started(env_id, num_envs, flat=False, **kwargs)


def action(env, shift=(0, 0, 0), width=None):
    """Keeps the touch, and the width unless it is given one, in m."""
    values = np.zeros(14)
    values[plan.TOUCH] = env.state()[env.layout["critic"]["touch"]]
    values[:3], values[6] = shift, env.state()[22] if width is None else width
    return (values - plan.OFFSET) / plan.SCALE


def run(env, policy, until=lambda: False):
    """The reason that the episode ended for, `success`, or None if `until` came first."""
    while not until():
        *_, terminated, truncated, info = env.step(policy())
        if terminated or truncated:
            assert info["is_success"] == (info["failure"] == 0)
            return env.failures[info["failure"]] or "success"
    return None


def up_to_move(env_id, move, **kwargs):
    env = keyed(env_id, **kwargs)
    expert = Expert(env)
    assert run(env, expert, lambda: expert.script.move[0] >= move) is None
    return env, expert


def fixed(env_id, **values):
    """For `events=`: the task's variables, with some of them set."""
    ranges = locomanip.task_of(env_id).events["variables"].ranges
    return {"variables": Draw({**ranges, **{name: (v, v) for name, v in values.items()}})}


def axis(env, body):
    return env.data.body(body).xmat[::3]


@pytest.mark.parametrize("env_id", BY_TOUCH)
def test_the_expert_succeeds_as_mujocos_own_data_shows(env_id):
    env = keyed(env_id, seed=3)
    assert (env.model.neq, env.model.jnt_type[0]) == (0, mujoco.mjtJoint.mjJNT_FREE)
    assert run(env, Expert(env)) == "success"
    data = env.data
    if env_id in (REORIENT, REORIENT_V1):
        assert abs(axis(env, "marker") @ data.site("gripper").xmat[::3]) < np.sin(np.radians(5.01))
    elif env_id in (INSERT, INSERT_V1, WHOLE, WHOLE_V1):
        tip = data.site("marker_tip").xpos - data.body("socket").xpos
        assert np.hypot(*tip[:2]) < 0.005
        assert tip[2] < -0.03
    elif env_id == VALVE:
        assert 0.28 <= env.model.joint("valve").frictionloss[0] <= 0.81
    else:
        food = data.body("chip" if env_id == CHIP else "fruit").xpos - data.site("plate").xpos
        assert np.linalg.norm(food) < 0.08
    if env_id in (WHOLE, WHOLE_V1):
        assert data.qpos[1] > 0.8
        assert np.linalg.norm(data.qpos[:2] - data.body("socket").xpos[:2]) > 0.75


@pytest.mark.parametrize("env_id", [REORIENT, REORIENT_V1, INSERT])
def test_friction_alone_holds_the_marker(env_id):
    env = keyed(env_id)
    assert run(env, lambda: action(env), lambda: env.data.time > 1) is None
    grip = env.step(action(env))[0]["taxels"].sum((1, 2))
    np.testing.assert_allclose(grip, 5 if env_id == INSERT else 4, rtol=0.2)
    assert run(env, lambda: action(env, width=0.04)) == "dropped"


def test_a_firm_grip_on_a_wet_marker_keeps_its_friction():
    env = keyed(REORIENT_V1, randomize=False)
    assert run(env, lambda: action(env), lambda: env.data.time > 3) is None
    np.testing.assert_allclose(env.model.geom("left_pad").friction[:2], (1, 0.005), rtol=0.05)
    assert run(env, lambda: action(env, width=0.04)) == "dropped"
    env.reset(seed=0)
    assert_same(env.model.geom("left_pad").friction[:2], (1, 0.005))


@pytest.mark.parametrize(("env_id", "swings"), [(WHOLE, True), (WHOLE_V1, False)])
def test_an_eased_grip_swings_a_dry_marker_square_and_drops_a_wet_one(env_id, swings):
    env, _ = up_to_move(env_id, 5)
    widths = iter(drawn(env.loop.state, "thickness")[0] + np.arange(-0.0016, 0.002, 0.00001))

    def eased():
        move = action(env, width=next(widths))
        move[7] = -1  # No touch is asked for.
        return move

    outcome = run(env, eased, lambda: env.state()[env.layout["critic"]["stages"]][0])
    assert outcome == (None if swings else "dropped")


@pytest.mark.parametrize(("env_id", "reason"), [(CHIP, "broken"), (FRUIT, "bruised")])
def test_a_hard_grip_spoils_the_food_at_its_strength(env_id, reason):
    env, _ = up_to_move(env_id, 3)
    assert run(env, lambda: action(env, width=env.state()[22] - 0.0002)) == reason
    layout, critic = env.layout["critic"], env.state()
    strength = critic[layout["variables" if env_id == CHIP else "strength"]][-1]
    assert critic[layout["grip"]].max() == pytest.approx(strength, abs=0.5)


def test_a_chip_slips_from_a_weak_grip_and_not_from_a_firm_one():
    env, _ = up_to_move(CHIP, 4)
    assert run(env, lambda: action(env), lambda end=env.data.time + 1: env.data.time > end) is None
    forces = []
    while env.data.body("chip").xpos[2] > 0.3:
        forces.append(env.state()[env.layout["critic"]["grip"]].mean())
        env.step(action(env, width=env.state()[22] + 0.00005))
    assert 0.3 < [force for force in forces if force > 0.1][-2] < 0.6


@pytest.mark.parametrize("degrees", [-30, 25, 70])
def test_the_valve_holds_the_torque_of_its_formula_and_no_more(degrees):
    limit, moved = 0.02 + 0.6 * np.radians(max(degrees, 0)), []
    for share in (0.9, 1.3):
        env = keyed(VALVE, terminations={"overtight": None})
        start = drawn(env.loop.state, "seat")[0] + np.radians(degrees)
        env.data.joint("valve").qpos, env.data.joint("valve").qfrc_applied = start, share * limit
        for _ in range(5):
            env.step(action(env))
        moved.append(np.degrees(env.data.joint("valve").qpos[0] - start))
    assert moved[0] < 1
    assert moved[1] > 5


def test_the_valve_is_judged_when_the_gripper_withdraws_and_can_be_overtightened():
    env, expert = up_to_move(VALVE, 3)
    start = env.snapshot()
    assert run(env, lambda: action(env, (0, 0, 0.01), width=0.06)) == "loose"
    env.restore(start)
    drawn(env.loop.state, "seat")[:] = env.data.joint("valve").qpos - np.radians(76)
    assert run(env, expert) == "overtight"


def test_the_handles_lag_in_the_grip_is_felt_and_not_seen():
    env, expert = up_to_move(VALVE, 3, noise=0)
    drawn(env.loop.state, "seat")[:] = env.data.joint("valve").qpos - np.radians(20)
    for _ in range(10):
        observation = env.step(expert())[0]
    across = env.data.site("gripper").xmat[1::3]
    assert abs(axis(env, "handle") @ across) > np.sin(np.radians(5))
    assert observation["fixtures"][0, 3] == pytest.approx(np.arctan2(-across[0], across[1]))
    assert observation["touch"][3] > 0.6


def test_ramming_the_socket_is_too_much_force():
    env, _ = up_to_move(INSERT, 1)
    assert run(env, lambda: action(env, (0, 0, -0.02), width=0.0)) == "forced"


def test_a_marker_that_was_never_square_does_not_count_as_inserted():
    env = keyed(WHOLE)
    env.data.joint("marker").qpos = (
        *env.data.body("socket").xpos + np.array([0, 0, 0.021]),
        1,
        0,
        1,
        0,
    )
    assert run(env, lambda: action(env)) == "unturned"


@pytest.mark.parametrize(("control", "steps"), [("gripper", 150), ("joints", 750)])
def test_time_runs_out_after_the_same_seconds_at_either_level(control, steps):
    ends = {"dropped": None, "fell": None}
    envs = gym.make_vec(REORIENT, 1, control=control, terminations=ends)
    assert envs.max_episode_steps == steps
    env = gym.make(REORIENT, control=control, terminations=ends)
    env.reset(seed=0)
    env.unwrapped.loop.state.steps[:] = 740
    assert run(env.unwrapped, lambda: np.zeros(env.action_space.shape)) == "timeout"
    assert env.unwrapped.loop.state.steps == 750


def test_success_and_failure_are_each_paid_once():
    for policy, paid in (Expert, (20, 0)), (lambda env: lambda: action(env, width=0.05), (0, -20)):
        env = keyed(INSERT)
        act, terms, ended = policy(env), [], False
        while not ended:
            _, _, ended, _, info = env.step(act())
            terms.append([info["reward_terms"][name] for name in ("success", "failure")])
        assert np.sum(terms, 0) == pytest.approx(paid)


@pytest.mark.parametrize(
    ("env_id", "name", "values", "camera"),
    [
        (REORIENT, "angle", (0.7, 1.2), False),
        (INSERT, "offset", (-0.008, 0.008), False),
        (VALVE, "seat", (3.5, 6.0), True),
        (CHIP, "width", (0.035, 0.045), True),
    ],
)
def test_a_hidden_variable_reaches_the_critic_alone(env_id, name, values, camera):
    first, second = (
        gym.make(
            env_id, privileged=True, camera=camera, events=fixed(env_id, **{name: value})
        ).reset(seed=0)[0]
        for value in values
    )
    assert not np.array_equal(first.pop("critic"), second.pop("critic"))
    assert_same(first, second)


def test_the_fixtures_are_seen_within_two_millimetres_and_degrees():
    envs = gym.make_vec(CHIP, 64, privileged=True)
    observation = envs.reset(seed=0)[0]
    true = observation["critic"][:, envs.layout["critic"]["fixtures"]].reshape(64, 2, 4)
    worst = abs(observation["fixtures"] - true).max((0, 1))
    np.testing.assert_allclose(worst, [0.002, 0.002, 0.002, np.radians(2)], rtol=0.05)
    assert np.ptp(observation["pose"], axis=0).max() == 0  # The stance's scatter is not given away.
    assert np.ptp(true[:, 0, 3]) > np.radians(9)


def test_the_fruits_are_of_two_kinds_with_the_inertia_of_a_ball():
    envs = started(FRUIT, 64)
    fields, model = envs.loop.state.fields, envs.loop.state.model
    radius, look = (fields["geom_size"][:, model.geom(n).id, 0] for n in ("fruit", "fruit_look"))
    mass, inertia = (fields[n][:, model.body("fruit").id] for n in ("body_mass", "body_inertia"))
    kiwi = envs.state()[:, envs.layout["critic"]["strength"]][:, 0] == 4
    assert 20 < kiwi.sum() < 44
    assert (mass[kiwi] <= 0.1).all()
    assert (look[~kiwi] >= 0.025).all()
    assert 0.001 < abs(radius - look).max() <= 0.0015
    np.testing.assert_allclose(inertia[:, 0], 0.4 * mass * radius**2)


def test_actions_move_the_target_in_the_worlds_frame():
    env = keyed(CHIP, terminations=dict.fromkeys(("dropped", "broken")))
    before = env.step(action(env))[0]["target"]
    point, turned = (
        before[:3],
        Rotation.from_matrix(
            np.transpose([*before[3:].reshape(2, 3), np.cross(before[3:6], before[6:])])
        ),
    )
    for move in np.random.default_rng(0).uniform(-0.2, 0.2, (10, 6)):
        target = env.step(np.r_[move, action(env)[6:]])[0]["target"]
        point, turned = point + 0.05 * move[:3], Rotation.from_rotvec(0.15 * move[3:]) * turned
    np.testing.assert_allclose(target, [*point, *turned.as_matrix().T[:2].ravel()], atol=1e-5)


def test_the_gripper_stays_put_while_the_base_walks():
    env = keyed(REORIENT)
    start, sideways = env.data.site("gripper").xpos.copy(), action(env)
    sideways[12] = 0.3 / 0.8
    for _ in range(7):
        observation = env.step(sideways)[0]
    assert observation["base"][1] > 0.1
    assert np.linalg.norm(observation["pose"][:3] - start) < 0.04


def test_the_target_cannot_run_away():
    env = keyed(VALVE)
    for _ in range(20):
        observation = env.step(action(env, (0.05, 0, 0.05)))[0]
    assert np.linalg.norm((observation["target"] - observation["pose"])[:3]) < 0.22


def test_joint_control_keeps_the_arms_speed_limit_and_observes_the_body():
    env = keyed(VALVE, control="joints")
    start, move = env.data.joint("arm_joint_1").qpos[0], np.eye(19)[12]
    for _ in range(25):
        observation = env.step(move)[0]
    assert 0.3 < env.data.joint("arm_joint_1").qpos[0] - start < 1.05 * 0.5
    assert {"joint_pos", "gyro", "touch", "fixtures"} <= set(observation)
    assert "target" not in observation


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"camera": (0, 10)}, "camera must be"),
        ({"camera": "wrist"}, "camera must be"),
        ({"camera": True, "flat": True}, "does not fit in a row"),
        ({"control": "torque"}, "'gripper' or 'joints'"),
        ({"control": "joints", "controller": "position"}, "no controller"),
        ({"controller": "position", "control": "joints"}, "no controller"),
        ({"controller": 3}, "controller must be"),
        ({"controller": "postion"}, "'position'"),
        ({"controller": "G1Walk-v0"}, "G1Walk-v0"),
        ({"controller": lambda rows: rows[:, :5]}, "must return 19 actions"),
    ],
)
def test_a_bad_option_is_named(kwargs, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gym.make(CHIP, **kwargs)


def test_the_expert_names_a_term_that_it_misses():
    with pytest.raises(ValueError, match="critic's term 'fixtures'"):
        Expert(keyed(CHIP, critic_observations={"fixtures": None}))()

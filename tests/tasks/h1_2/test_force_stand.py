"""`H12ForceStand-v0` against the paper's definitions."""

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import SEATED, STAND, actions, assert_same, play, started, without_step_events
from scipy import stats

import locomanip
from locomanip.commands.pose import random_offsets
from locomanip.events import ControlDelay
from locomanip.observations import HandDrift
from locomanip.rewards import HandsInPlace
from locomanip.robots import h1_2
from locomanip.sensors.joints import joint_torque

QUIET = {"randomize": False, "noise": 0.0}
Q0 = np.array([0, -0.16, 0, 0.36, -0.2, 0] * 2 + [0] * 15)


def test_an_observation_is_three_frames_then_three_contexts():
    force = [1, 2, 3, 4, 5, 6]
    env = started(STAND, command={"force": force}, **QUIET)
    frames, contexts = [], []
    for action in actions(env, 6, size=0.1):
        observation, data = env.step(action)[0], env.data
        rotation, q, dq = data.body("torso_link").xmat.reshape(3, 3), data.qpos[7:], data.qvel[6:]
        gyro = data.body("torso_link").cvel[:3] @ rotation
        frames.append([0, 0, 0, 1, *gyro * 0.25, *-rotation[2], *q - Q0, *dq * 0.05, *action * 5])
        contexts.append([*q[12:], *force])
    np.testing.assert_allclose(observation, np.r_[*frames[-3:], *contexts[-3:]], atol=1e-6)
    np.testing.assert_allclose(data.ctrl[:12], Q0[:12] + 1.25 * action, atol=1e-6)
    velocity = 2 * data.qvel[:3] @ data.body("pelvis").xmat.reshape(3, 3)
    np.testing.assert_allclose(env.state(), np.r_[frames[-1], contexts[-1], velocity], atol=1e-6)


def test_old_frames_keep_their_noise_and_a_reset_repeats_the_first(device):
    envs = started(STAND, 2, device=device)
    old, new = (np.asarray(step[0]) for step in play(envs, actions(envs, 2)))
    assert_same(new[:, :152], old[:, 76:228])
    assert_same(new[:, 228:270], old[:, 249:])
    after = np.asarray(envs.reset(options={"reset_mask": np.array([True, False])})[0])
    assert_same(after[1], new[1])
    assert_same(after[0], np.r_[np.tile(after[0, 152:228], 3), np.tile(after[0, 270:], 3)])


def test_dropped_and_added_terms_leave_the_history_whole():
    changes = {"joint_vel": None, "gyro": 1.0, "clock": lambda state: state.steps}
    env = started(STAND, observations=changes)
    observation, layout = play(env, actions(env, 4))[-1][0], env.layout["actor"]
    assert len(observation) == 3 * 49 + 3 * 21 + 1
    assert (observation[layout["clock"]], layout["gyro[-1]"]) == (4, slice(53, 56))


def paper_rewards(env, history, old_speeds):
    """Each term with its weight, from MuJoCo's own data."""
    model, data = env.model, env.data
    torque, forces = joint_torque(env.loop.state)[0], np.zeros((2, 3))
    for i, contact in enumerate(data.contact):
        if (body := model.body(model.geom_bodyid[contact.geom2]).name) in h1_2.ROBOT.feet:
            mujoco.mj_contactForce(model, data, i, wrench := np.zeros(6))
            forces[h1_2.ROBOT.feet.index(body)] += wrench[:3] @ contact.frame.reshape(3, 3)
    pelvis, feet = data.body("pelvis"), [data.body(name) for name in h1_2.ROBOT.feet]
    rotation, q, dq = pelvis.xmat.reshape(3, 3), data.qpos[7:], data.qvel[6:]
    low, high = model.jnt_range[1:].T
    speeds = np.zeros((2, 6))
    for foot, out in zip(feet, speeds, strict=True):
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_XBODY, foot.id, out, 0)
    points = np.array([[x, 0, -0.04] for x in (0.14, 0, -0.08)])
    soles = np.array([foot.xpos + points @ foot.xmat.reshape(3, 3).T for foot in feet])
    a, before, earlier = 5 * np.array(history[:-4:-1])
    target, fz = Q0[:12] + 0.25 * a, forces[:, 2]

    def gap(link):
        return abs(
            ((data.body(f"left_{link}").xpos - data.body(f"right_{link}").xpos) @ rotation)[1]
        )

    def plus(x):
        return np.maximum(x, 0)

    def squares(x):
        return np.square(x).sum()

    ankles, knees = gap("ankle_roll_link"), gap("knee_link") + gap("hip_yaw_link")
    limits = np.tile([[200, 200, 200, 300, 60, 40], [23, 23, 23, 14, 9, 9]], 2)
    return {
        "height": 3 * np.exp(-4 * abs(pelvis.xpos[2] - min(f.xpos[2] for f in feet) + 0.04 - 1)),
        "vertical_speed": -5 * (data.qvel[:3] @ rotation)[2] ** 2,
        "tilt_rate": -0.1 * squares(data.qvel[3:5]),
        "tilt": -3 * squares(rotation[2, :2]),
        "stand_still": -0.8 * (fz < 0.1).sum(),
        "hip_pose": -0.2 * squares((q - Q0)[[0, 1, 2, 6, 7, 8]]),
        "ankle_pose": -0.5 * squares(q[[5, 11]]),
        "knee_shaping": -1.5 * abs(((q[[3, 9]] + 0.12) / 2.31 - 0.5) * (pelvis.xpos[2] - 1)).sum(),
        "target_tracking": -0.1 * squares(target - q[:12]),
        "joint_acceleration": -2.5e-5 * squares((dq - old_speeds) / 0.02),
        "foot_spacing": 0.5 * (-plus(0.3 - ankles) - plus(ankles - 0.4)),
        "knee_spacing": -plus(0.6 - knees) - plus(knees - 0.8),
        "feet_parallel": -2.5 * np.linalg.norm(soles[0] - soles[1], axis=1).var(ddof=1),
        "feet_flat": -2 * soles[..., 2].var(1, ddof=1).sum(),
        "slip": -np.hypot(speeds[:, 3], speeds[:, 4]) @ (fz > 1),
        "stumble": -1.5 * (np.hypot(*forces.T[:2]) > 3 * abs(fz)).any(),
        "contact_force": -2.5e-4 * plus(np.linalg.norm(forces, axis=1) - 900).sum(),
        "soft_landing": 2.5e-4 * np.minimum(speeds[:, 5], 0) @ plus(fz - 50),
        "no_fly": 0.75 * (not env.loop.state.terminated[0]),
        "action_rate": -0.02 * squares(a - before),
        "action_acceleration": -0.1 * squares(a - 2 * before + earlier),
        "power": -2e-5 * abs(torque * dq).sum(),
        "torque": -2.5e-6 * squares(torque[:12] / limits[0]),  # Each kp equals its torque limit.
        "action_overshoot": -(plus(low[:12] - target) + plus(target - high[:12])).sum() / 0.25,
        "joint_limits": -2 * plus(abs(q - (low + high) / 2) - 0.975 * (high - low) / 2).sum(),
        "joint_speed": -5e-3 * squares(dq[:12]),
        "speed_limits": -2e-3 * plus(abs(dq[:12]) - 0.8 * limits[1]).sum(),
        "torque_limits": -0.1 * plus(abs(torque[:12]) - 0.95 * limits[0]).sum(),
    }


def test_each_reward_is_the_papers_formula():
    env, seen = started(STAND, **QUIET), set()
    env.model.geom_friction[:, 0] = 4  # Enough for a stumble.
    history, speeds = [np.zeros(12)] * 2, np.zeros(27)
    for action in np.repeat(actions(env, 20, size=0.9), 4, axis=0):
        terms = env.step(action)[4]["reward_terms"]
        history.append(action)
        wanted, speeds = paper_rewards(env, history, speeds), env.data.qvel[6:].copy()
        assert {n: v / 0.02 for n, v in terms.items()} == pytest.approx(wanted, rel=1e-5, abs=1e-9)
        seen |= {name for name, value in terms.items() if value}
    assert seen == set(terms)


def test_the_hands_reward_counts_a_lean_but_not_a_step_or_a_pose():
    parts = h1_2.HANDS, h1_2.ROBOT.feet, (0.0157, 0.0, 0.9701)
    term = HandsInPlace(*parts)
    env = started(
        STAND, rewards={"hands": term}, command={"pose": {"torso": 1, "elbow": 2}}, **QUIET
    )

    def drift():
        env.loop.physics.forward(True)
        return HandDrift(*parts)(env.loop.state)[0]

    env.data.qpos[:7] = 3, -2, 1.015, np.cos(0.7), 0, 0, np.sin(0.7)
    assert abs(drift()).max() < 1e-3
    assert term(env.loop.state)[0] > 0.99
    env.data.qpos[3:7] = np.cos(0.05), 0, np.sin(0.05), 0
    heights = np.array([env.data.body(hand).xpos[2] for hand in h1_2.HANDS]) - 0.045
    assert drift()[:, 0] == pytest.approx(0.1 * heights, abs=0.003)
    assert term(env.loop.state)[0] == pytest.approx(np.exp(-0.1 * heights / 0.15).mean(), abs=0.03)


def test_forces_are_isotropic_and_last_five_seconds_on_average():
    envs = started(STAND, 2000, randomize=False)
    before = envs.loop.state.commands["force"].copy()
    forces = before.reshape(-1, 3)
    size = np.linalg.norm(forces, axis=1)
    for uniform in (size / 30, *(forces.T / size + 1) / 2):
        assert stats.kstest(uniform, "uniform").pvalue > 0.001
    play(envs, np.zeros((10, 2000, 12)))
    assert (envs.loop.state.commands["force"] != before).any(1).mean() == pytest.approx(
        0.04, abs=0.012
    )


@pytest.mark.parametrize("level", [0.0, 0.6, 1.0])
def test_poses_follow_the_curriculums_law(level):
    random, rate = np.random.default_rng(0), 20 * (1 - 0.99 * level)
    shares = stats.truncexpon(rate, scale=1 / rate).rvs(4000, random) * random.random(4000)
    wanted = shares * random.choice([-0.95, 3.18], 4000)
    envs = gym.make_vec(STAND, 1000, randomize=False)
    envs.set_curriculum(level)
    envs.reset(seed=0)
    on_host = random_offsets(np, random.random((1000, 3, 1)), -0.95, 3.18, level)[:, 0]
    for elbows in (envs.loop.state.commands["pose"][:, 4], on_host):
        assert stats.ks_2samp(elbows, wanted).pvalue > 0.001


def test_targets_slide_to_each_new_pose_in_a_second():
    env, start = started(STAND, **QUIET), np.zeros(15)
    for _ in range(2):
        goal = env.loop.state.commands["pose"][0].copy()
        targets = [(env.step(np.zeros(12)), env.data.ctrl[12:].copy())[1] for _ in range(50)]
        assert abs(goal - start).max() > 0.5
        np.testing.assert_allclose(targets, np.linspace(start, goal, 51)[1:], atol=1e-9)
        start = goal


def test_a_held_pose_is_the_start_and_a_held_force_acts_from_the_first_step(device):
    def weightless(spec):
        spec.option.gravity = 0, 0, 0
        spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)

    command = {"pose": {"torso": 1.0, "left_elbow": -0.5}, "force": [[0, 10, 0], [5, 0, -20]]}
    envs = started(STAND, 1, device=device, command=command, edit_spec=weightless, **QUIET)
    assert envs.loop.state.joint_pos[0, 12:17].tolist() == [1, 0, 0, 0, -0.5]
    play(envs, np.zeros((10, 1, 12)))
    model, data = envs.loop.physics.host(0)
    mujoco.mj_subtreeVel(model, data)
    np.testing.assert_allclose(data.subtree_linvel[1] * 66.984 / 0.2, [5, 10, -20], atol=0.3)


def test_the_delay_is_0_to_3_substeps_on_both_backends(device):
    events = {"delay": ControlDelay(h1_2.LEGS, 3)}
    envs = started(STAND, 40, device=device, events=events, **QUIET)
    delays = []
    for knee in (0.0, 0.5, -0.5, 0.5):
        envs.step(np.tile(np.eye(12)[3] * knee, (40, 1)))
        torque = np.asarray(joint_torque(envs.loop.state, substeps=True))[..., 3]
        delays.append((torque * np.sign(knee) < 100).sum(1))
    assert set(np.ravel(delays[1:])) == {0, 1, 2, 3}
    assert (delays[2] != delays[3]).any()


def test_drawn_gains_and_masses_stay_consistent():
    env = started(STAND, events={"payload": None})
    model, nominal = env.model, env.loop.spec.compile()
    assert_same(model.actuator_gainprm[:, 0], -model.actuator_biasprm[:, 1])
    scale = model.body_mass[1:] / nominal.body_mass[1:]
    assert len(set(scale)) == len(scale)
    np.testing.assert_allclose(model.body_inertia[1:], nominal.body_inertia[1:] * scale[:, None])


def test_torque_errors_have_a_lasting_part_and_a_fresh_one():
    env = started(STAND)
    errors = [(env.step(np.zeros(12)), env.data.qfrc_applied[6:].copy())[1] for _ in range(300)]
    shares = errors / env.model.actuator_forcerange[:, 1]
    assert np.ptp(shares, axis=0) == pytest.approx(0.1, abs=0.005)
    assert 0.04 < abs(shares.mean(0)).max() < 0.055


def test_the_feet_carry_the_weight_and_the_load():
    env, policy = started(STAND, command="RE1", **QUIET), locomanip.load_policy(STAND)
    observation, forces = env.reset()[0], []
    for _ in range(300):
        observation = env.step(policy(observation))[0]
        forces.append(env.loop.task.rewards["slip"].term.contacts.force(env.loop.state).sum((0, 1)))
    assert np.mean(forces[100:], 0) == pytest.approx([0, 0, 66.984 * 9.81 + 30], abs=2)


def test_a_fall_ends_by_tilt_and_then_strikes_the_torso():
    env = started(STAND, events=without_step_events(STAND), **QUIET)
    ends = [step[4]["terminations"] for step in play(env, np.zeros((150, 12)))]
    tilt, struck = ([end[name] for end in ends].index(True) for name in ("tilt", "torso_contact"))
    assert 25 < tilt < struck


def test_forces_are_drawn_as_arrows():
    def orange(command):
        env = started(STAND, command=command, render_mode="rgb_array", render_size=(320, 240))
        env.step(np.zeros(12))
        red, _, blue = env.render().astype(int).T
        return (red - blue > 80).sum()

    assert orange({"force": [0] * 6}) == 0 < 20 < orange("RE1")


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"command": {"pose": {"left_elbow": 3.5}}}, "left_elbow_joint at 3.5 rad, outside"),
        ({"command": {"pose": {"knee": 0.1}}}, "No joint matches 'knee'"),
        ({"command": {"pose": {"torso": "left"}}}, "15 finite numbers"),
        ({"command": {"pose": [0] * 14}}, "15 finite numbers"),
        ({"command": {"force": [0, 0, -30]}}, "6 finite numbers"),
        ({"command": {"force": [[0, 0, 1], [0, 0]]}}, "6 finite numbers"),
        ({"command": {"force": [[0, 0, np.inf], [0, 0, 0]]}}, "6 finite numbers"),
        ({"command": {"force": [1e9] * 6}}, "over the limit"),
        ({"command": {"load": (0, 0, 0)}}, r"keys among \['pose', 'force'\]"),
        ({"command": "RE3"}, "This task has: RE1, RE2"),
        ({"force_source": "measured"}, "'true' or 'estimated'"),
    ],
)
def test_bad_input_is_named(kwargs, message):
    with pytest.raises(ValueError, match=message):
        gym.make(STAND, **kwargs)


def test_another_task_refuses_this_ones_option():
    with pytest.raises(TypeError, match="unexpected keyword argument 'force_source'"):
        gym.make(SEATED, force_source="true")

"""The G1's terms against the paper's formulas, worked out from `MjData` with no sensors."""

import copy

import mujoco
import numpy as np
import pytest
from helpers import SEATED, WALK, actions, play, started
from scipy import stats
from scipy.spatial.transform import Rotation

from locomanip import rewards
from locomanip.core.slots import twin
from locomanip.events import Push
from locomanip.tasks.g1 import seated as g1_seated

SIGMA = [0.5, 0.4, 0.2, 0.6, 0.35, 0.1] * 2 + [0.3, 0.08, 0.2]
SIGMA += [0.5, 0.2, 0.15, 0.35, 0.3, 0.3, 0.3] * 2
FEET = ("left", "right")


def velocity(model, data, name, kind=mujoco.mjtObj.mjOBJ_XBODY, local=False):
    """Angular, then linear."""
    result = np.zeros(6)
    mujoco.mj_objectVelocity(model, data, kind, mujoco.mj_name2id(model, kind, name), result, local)
    return result[:3], result[3:]


def contact_forces(model, data):
    """(body, other body, force on the first in world axes), both ways round."""
    for i, contact in enumerate(data.contact):
        force = np.zeros(6)
        mujoco.mj_contactForce(model, data, i, force)
        world = contact.frame.reshape(3, 3).T @ force[:3]
        first, second = (model.body(body).name for body in model.geom_bodyid[contact.geom])
        yield from ((second, first, world), (first, second, -world))


@pytest.mark.parametrize("command", [(0.6, -0.3, 0.2), (0.0, 0.0, 0.0)])
def test_seated_rewards_follow_the_papers_table(command):
    env = started(SEATED, command=command, events={"push": None})
    model, u, moving = env.model, np.array(command), any(command)
    pose, robot = (
        np.array(list(g1_seated.POSE.values())),
        {model.body(i).name for i in range(1, 31)},
    )
    past, airborne, seen = [np.zeros(29)] * 2, np.ones(2, bool), set()
    for action in np.repeat(actions(env, 20, size=0.5), 5, axis=0):
        data = copy.copy(env.data)
        *_, info = env.step(action)
        data.ctrl, substeps = env.data.ctrl, []
        for _ in range(4):
            mujoco.mj_step(model, data)
            substeps.append(list(contact_forces(model, data)))
        acceleration = data.qacc[6:35].copy()
        mujoco.mj_forward(model, data)
        mujoco.mj_subtreeVel(model, data)

        w, v = velocity(model, data, "pelvis", local=True)
        q, a, (low, high) = data.qpos[7:36], 4 * action, model.jnt_range[1:30].T
        gap = data.body("pelvis").xpos - data.body("seat").xpos
        tilt = {body: sum(data.body(body).xmat[6:8] ** 2) for body in ("torso_link", "seat")}
        site = mujoco.mjtObj.mjOBJ_SITE
        speed = np.array([np.hypot(*velocity(model, data, f"{f}_foot", site)[1][:2]) for f in FEET])
        height = np.array([data.site(f"{foot}_foot").xpos[2] for foot in FEET])
        on_floor = [
            [
                [f for *pair, f in step if pair == [f"{foot}_ankle_roll_link", "world"]]
                for step in substeps
            ]
            for foot in FEET
        ]
        planted = np.array([any(foot) for foot in on_floor])
        peak = np.array([max(np.linalg.norm(sum(step)) for step in foot) for foot in on_floor])
        sitting = {"pelvis", "left_hip_roll_link", "right_hip_roll_link"}
        margin = 0.05 * (high - low)
        wanted = {
            "linear_tracking": 2 * np.exp(-(sum((u[:2] - v[:2]) ** 2) + v[2] ** 2) / 0.25),
            "yaw_tracking": 2 * np.exp(-((u[2] - w[2]) ** 2 + 0.05 * sum(w[:2] ** 2)) / 0.2),
            "torso_upright": np.exp(-tilt["torso_link"] / 0.2),
            "chair_upright": np.exp(-tilt["seat"] / 0.2),
            "posture": np.exp(-np.mean(((q - pose) / SIGMA) ** 2)),
            "seat_position": 0.5
            * np.exp(-sum(gap[:2] ** 2) / 0.2**2 - (gap[2] - 0.28) ** 2 / 0.18**2),
            "seat_contact": 0.5
            * any(b in sitting and o == "seat" for s in substeps for b, o, _ in s),
            "keep_still": -sum((q - pose) ** 2) * (not moving),
            "foot_clearance": -2 * sum(abs(height - 0.1) * speed) * moving,
            "foot_slip": -0.25 * sum(planted * speed**2) * moving,
            "landing": -1e-3 * sum(peak * airborne) * moving,
            "torso_rate": -0.05 * sum(velocity(model, data, "torso_link")[0][:2] ** 2),
            "angular_momentum": -0.02 * sum(data.subtree_angmom[1] ** 2),
            "self_collision": -sum(
                any({b, o} <= robot and np.linalg.norm(f) > 10 for b, o, f in s) for s in substeps
            ),
            "joint_limits": -sum((low + margin - q).clip(0) + (q - high + margin).clip(0)),
            "joint_acceleration": -2.5e-7 * sum(acceleration**2),
            "action_rate": -0.1 * sum((a - past[-1]) ** 2),
            "action_acceleration": -0.01 * sum((a - 2 * past[-1] + past[-2]) ** 2),
        }
        per_second = {name: value / 0.02 for name, value in info["reward_terms"].items()}
        assert per_second == pytest.approx(wanted, rel=1e-4, abs=1e-6)
        seen |= {name for name, value in wanted.items() if value}
        past, airborne = [*past, a], ~planted
    silent = {"keep_still"} if moving else {"foot_clearance", "foot_slip", "landing"}
    assert set(wanted) - seen == silent


def test_the_critic_sees_the_seat_from_the_pelvis():
    env = started(SEATED)
    play(env, actions(env, 30))
    seen = {name: env.state()[span] for name, span in env.layout["critic"].items()}
    pelvis, seat = (env.data.body(name) for name in ("pelvis", "seat"))
    into, seat_axes = pelvis.xmat.reshape(3, 3).T, seat.xmat.reshape(3, 3)
    (w, v), (seat_w, seat_v) = (velocity(env.model, env.data, name) for name in ("pelvis", "seat"))
    gap = seat.xpos - pelvis.xpos
    wanted = {
        "gyro": into @ w,
        "gravity": into @ [0, 0, -1],
        "linear_velocity": into @ v,
        "seat_pose": [*into @ gap, *(into @ seat_axes).T[:2].flat],
        "seat_velocity": [*into @ (seat_v - v - np.cross(w, gap)), *into @ (seat_w - w)],
        "seat_gravity": seat_axes.T @ [0, 0, -1],
    }
    for name, values in wanted.items():
        np.testing.assert_allclose(seen[name], values, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("env_id", [SEATED, WALK])
def test_a_mirrored_world_gives_the_mirrored_observation(env_id):
    kwargs = {"randomize": False, "noise": 0.0}
    env = started(env_id, command=(0.5, 0.3, 0.2), **kwargs)
    other = started(env_id, command=(0.5, -0.3, -0.2), **kwargs)
    (order, signs), (joints, joint_signs) = env.mirror("critic"), env.mirror("action")
    errors = []
    for action in np.repeat(actions(env, 8, size=0.3), 5, axis=0):
        for joint in map(env.model.joint, range(env.model.njnt)):
            source, target = env.data.joint(joint.name), other.data.joint(twin(joint.name))
            flips = {7: [1, -1, 1, 1, -1, 1, -1], 4: [1, -1, 1, -1], 6: [1, -1, 1, -1, 1, -1]}
            flips |= {3: [-1, 1, -1], 1: [1 if joint.axis[1] else -1]}
            target.qpos, target.qvel = (x * flips[len(x)] for x in (source.qpos, source.qvel))
        env.step(action)
        other.step(action[joints] * joint_signs)
        errors.append(abs(env.state()[order] * signs - other.state()))
    # Unitree's inertias are not quite symmetric, and the chair's frame turns with no limit.
    assert np.quantile(errors, 0.8, axis=0).max() < 0.15


def test_a_contact_of_one_substep_counts():
    env = started(SEATED, randomize=False)
    state = env.loop.state
    state.physics.history[:] = 0
    state.physics.history[:, 1] = 20.0
    assert rewards.SelfCollision()(state).tolist() == [1]
    assert g1_seated.SITTING.touched(state).all()
    assert not g1_seated.SITTING.touching(state).any()


def test_one_second_off_the_seat_ends_the_episode():
    env = started(SEATED, randomize=False)
    env.model.opt.gravity[2] = 0
    env.data.qpos[2] += 0.5
    steps = play(env, np.zeros((50, 29)))
    assert [step[2] for step in steps] == [False] * 49 + [True]
    assert steps[-1][4]["terminations"]["off_seat"]
    assert env.state()[env.layout["critic"]["foot_air_time"]] == pytest.approx([1.0, 1.0])


@pytest.mark.parametrize(("degrees", "ends"), [(68, False), (72, True)])
@pytest.mark.parametrize(("joint", "term"), [(0, "torso_tilt"), ("chair", "chair_tilt")])
def test_tilting_past_70_degrees_ends_the_episode(degrees, ends, joint, term):
    env = started(SEATED, randomize=False)
    turn = Rotation.from_euler("x", degrees, degrees=True).as_quat(scalar_first=True)
    env.data.joint(joint).qpos = [0, 0, 3, *turn]
    assert env.step(np.zeros(29))[4]["terminations"][term] is ends


@pytest.mark.parametrize(("level", "limit"), [(0.0, 0.5), (1.0, 1.0)])
def test_commands_have_the_papers_mix(level, limit):
    envs = started(SEATED, 4000, randomize=False)
    envs.set_curriculum(level)
    vx, vy, yaw = envs.reset(seed=1)[0][:, envs.layout["actor"]["command"]].T
    standing, straight = vx == 0, (vx != 0) & (vy == 0)
    assert standing.mean() == pytest.approx(0.1, abs=0.015)
    assert not np.any([vy[standing], yaw[standing]])
    assert straight.mean() == pytest.approx(0.9 * 0.2, abs=0.02)
    assert vx[straight].min() == pytest.approx(0.3)
    assert (yaw[straight] != 0).mean() == pytest.approx(0.3, abs=0.05)
    assert (abs(yaw) == 0.5).mean() == pytest.approx(0.9 * 0.3 * (1 - 1 / np.pi), abs=0.02)
    for free in (vx[vy != 0], vy[vy != 0]):
        assert stats.kstest(free, stats.uniform(-limit, 2 * limit).cdf).pvalue > 0.001


def test_a_heading_command_steers_against_a_turn():
    envs = started(WALK, 200, randomize=False, noise=0.0)
    span, state = envs.layout["actor"]["command"], envs.loop.state
    before = envs.reset(seed=0)[0][:, span][:, 2]
    state.qpos[:, 3:7] = np.cos(0.1), 0, 0, np.sin(0.1)
    after = envs.step(np.zeros((200, 29)))[0][:, span][:, 2]
    steering = (after != before) & (abs(before) < 0.35)
    assert steering.sum() > 5
    assert (after - before)[steering] == pytest.approx(-0.5 * 0.2, abs=1e-3)


def test_commands_last_3_to_8_seconds_and_pushes_come_every_2_to_5():
    pushes = []
    push = started(SEATED).loop.task.events["push"]
    spy = type(push)(push.low, push.high, lambda state, mask: pushes.append(state.steps[mask]))
    envs = started(SEATED, 12, events={"push": spy}, autoreset_mode="disabled")
    vx = [step[0][:, -3] for step in play(envs, np.zeros((410, 12, 29)))]
    changed = np.diff(vx, axis=0) != 0
    first_change = changed.argmax(0)[changed.any(0)] + 2
    assert 150 <= first_change.min() < first_change.max() <= 400
    assert 100 <= np.concatenate(pushes).min() < 150
    assert (np.concatenate(pushes) <= 250).sum() >= 12


def test_a_push_acts_along_the_worlds_axes_in_masked_worlds_only():
    envs = started(WALK, 2, events={"push": Push((0.0, 1.0, 0.0), (1.0, 0.0, 0.0))})
    state = envs.loop.state
    state.qvel[:] = 0
    Push((0.0, 1.0, 0.0), (1.0, 0.0, 0.0))(state, np.array([True, False]))
    w, v = velocity(*state.physics.host(0), "pelvis")
    assert (abs(np.array([v, w])) > 1e-9).tolist() == [[False, True, False], [True, False, False]]
    assert not state.qvel[1].any()


def test_noise_has_the_papers_sizes_and_spares_the_critic():
    envs = started(SEATED, 500, privileged=True)
    observation = envs.reset(seed=0)[0]
    noise = observation["actor"] - observation["critic"][:, :96]
    sizes = {"gyro": 0.2, "gravity": 0.05, "joint_pos": 0.01, "joint_vel": 1.5}
    for name, span in envs.layout["actor"].items():
        assert abs(noise[:, span]).max() == pytest.approx(sizes.get(name, 0), rel=0.02)
    correlation = np.corrcoef(noise[:, :64].T) - np.eye(64)
    assert abs(correlation).max() < 0.2

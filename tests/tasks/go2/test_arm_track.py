"""The Go2's task: its arm, goals, gait, ground and rewards."""

from dataclasses import replace

import gymnasium as gym
import mujoco
import numpy as np
import pytest
import torch
from helpers import GO2, actions, play, started
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation
from scipy.stats import norm

from locomanip import maths
from locomanip.commands import GRIPPER, VELOCITY, WIDTH
from locomanip.commands.gripper import goal_errors
from locomanip.events import PickTerrain
from locomanip.observations import Touch
from locomanip.robots import go2_d1
from locomanip.tasks.go2 import workspace as go2_workspace
from locomanip.tasks.go2.arm_track import FEET, LEFT_PAD, TASK, TROT, scene

ARM, FINGERS = slice(12, 18), slice(18, 20)


def hang(state, mask):
    state.qpos[:, :7], state.qvel[:, :6] = (1, 2, 0.3, np.cos(0.5), 0, 0, np.sin(0.5)), 0


hang.when = "step"


def heavy_and_clear(spec):
    spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    trunk = spec.body(go2_d1.ROBOT.base)
    trunk.mass, trunk.fullinertia, trunk.gravcomp = 1e4, [1e4] * 3 + [0] * 3, 1


def on_a_stand(worlds, **kwargs):
    """The trunk stays upright at 0.3 m, so that the arm alone is tested."""
    draws = {name: TASK.randomization[name] for name in ("motor_strength", "gripper_mass")}
    events = {"hang": hang, **draws}
    return started(GO2, worlds, randomize=False, edit_spec=heavy_and_clear, events=events, **kwargs)


def test_the_arm_has_the_papers_figures():
    model = scene().compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert model.body("arm_base").subtreemass == pytest.approx(2.941)
    reach = data.body(go2_d1.HAND).xpos - data.body("arm_base").xpos
    assert reach == pytest.approx([0.282, 0, 0.442], abs=1e-3)  # From the D1's own description.
    left, right = (data.site(f"{pad}_face") for pad in go2_d1.PAD_FACES)
    assert left.xpos - right.xpos == pytest.approx([0, 0.063, 0])
    assert (left.xpos + right.xpos) / 2 == pytest.approx(data.site(go2_d1.GRIPPER).xpos)
    assert 2 * model.site("left_pad_face").size == pytest.approx([0.066, 0.025, 0.003])
    camera = model.camera(go2_d1.CAMERA)
    assert np.tan(np.radians(camera.fovy / 2)) * 4 / 3 == pytest.approx(0.7673, abs=1e-3)
    looks = -data.camera(go2_d1.CAMERA).xmat.reshape(3, 3)[:, 2]
    assert looks == pytest.approx([np.cos(np.pi / 12), 0, -np.sin(np.pi / 12)], abs=1e-5)


def test_the_wrist_camera_sees_the_fingers_and_what_they_hold():
    env = started(GO2, holding="marker", render_mode="rgb_array", render_size=(160, 120))
    env.view.camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
    env.view.camera.fixedcamid = env.model.camera(go2_d1.CAMERA).id
    red, _, blue = env.render()[70:, 50:110].astype(int).T
    assert (blue > red + 60).sum() > 30


def test_the_reach_margin_is_that_of_mujocos_kinematics():
    model, random = scene().compile(), np.random.default_rng(0)
    data, margins = mujoco.MjData(model), []
    for angles in random.uniform(
        (-2.3, 0, -1.1, -2, -1.5, -2), (2.3, 1.5, 0.8, 2, 1.5, 2), (200, 6)
    ):
        data.qpos[:3], data.qpos[19:25] = 0, angles
        mujoco.mj_kinematics(model, data)
        gripper = data.site(go2_d1.GRIPPER)
        limits = 2.36 - abs(angles[0]), *(1.57 - abs(angles[[1, 2, 4]])), angles[2] + 1.25
        margins.append((go2_d1.reach_margin(np, gripper.xpos, gripper.xmat[::3]), min(limits)))
    misses = abs(np.subtract(*np.transpose(margins)))
    assert np.median(misses) < 0.01
    assert misses.max() < 0.1


def test_a_lean_lowers_a_level_gripper_from_30_to_15_cm():
    poses = np.zeros((500, 6))
    poses[:, 0], poses[:, 2] = 0.55, np.linspace(0, 0.5, 500)
    lowest = [poses[go2_workspace.margin(np, poses, np.array(lean)) >= 0, 2][0] for lean in (0, 1)]
    assert lowest == pytest.approx([0.30, 0.15], abs=0.012)


def drawn_goals(worlds=300, seconds=30, **changes):
    """The commands alone, with no physics: (steps, worlds, 12)."""
    state = started(GO2, worlds).loop.state
    command, goals = replace(TASK.commands[GRIPPER], **changes), []
    state.enter(f"command {GRIPPER!r}")
    for _ in range(50 * seconds):
        state.steps += 1
        state.random.next_step()
        goals.append(command(state))
    return np.array(goals)


def test_goals_glide_within_their_ranges_and_clear_of_the_robot():
    goals = drawn_goals()
    ray = goals[..., :3] - (0.03, 0, 0.37)
    distance = np.linalg.norm(ray, axis=-1)
    elevation, azimuth = np.arcsin(ray[..., 2] / distance), np.arctan2(ray[..., 1], ray[..., 0])
    twists = goals[..., 3:6] - np.stack((0 * azimuth, -elevation, azimuth), -1)
    for values, ends in (distance, (0.3, 0.65)), (elevation, (-0.6, 1.05)), (azimuth, (-1.5, 1.5)):
        assert (values.min(), values.max()) == pytest.approx(ends, abs=0.1)
        assert ends[0] <= values.min() <= values.max() <= ends[1]
    assert abs(twists).max() == pytest.approx(0.5)
    assert abs(np.diff(goals[..., :3], axis=0)).max() < 0.02 * 0.7
    np.testing.assert_allclose(
        goals[5:, :, :6], goals[:-5, :, 6:], atol=1e-9
    )  # The preview comes true.
    assert not (abs(goals[..., :3]) < (0.35, 0.17, 0.41)).all(-1).any()
    assert 0.1 < (go2_workspace.margin(np, goals[..., :6], np.array(0.0)) < 0).mean() < 0.3


def test_a_numerical_solver_reaches_every_goal_with_some_lean():
    model = scene().compile()
    data, ranges = mujoco.MjData(model), model.jnt_range[13:19]

    def miss(unknowns, goal):
        lean = unknowns[6]
        data.qpos[:7] = 0, 0, 0.3 - 0.05 * lean, np.cos(0.15 * lean), 0, np.sin(0.15 * lean), 0
        data.qpos[19:25] = unknowns[:6]
        mujoco.mj_kinematics(model, data)
        site = data.site(go2_d1.GRIPPER)
        turn = Rotation.from_euler("xyz", goal[3:6]).as_matrix() - site.xmat.reshape(3, 3)
        return np.append(site.xpos - goal[:3], 0.1 * turn)

    bounds = np.vstack((ranges, (0, 1))).T
    for goal in drawn_goals(40, seconds=5)[-1]:
        starts = ([-goal[5], 1, 0, 0, wrist, 0, 0.5] for wrist in (-0.8, 0.8))
        fits = (least_squares(miss, start, bounds=bounds, args=(goal,)) for start in starts)
        assert any(np.linalg.norm(fit.fun) < 0.003 for fit in fits), goal


def test_impossible_waypoints_are_refused():
    far = replace(TASK.commands[GRIPPER], distance=(2.0, 3.0))
    with pytest.raises(ValueError, match="Hardly any path"):
        gym.make(GO2, task=replace(TASK, commands={**TASK.commands, GRIPPER: far}))


def upright(poses):
    return go2_workspace.allowed(poses) & (go2_workspace.margin(np, poses, np.array(0.0)) >= 0)


def test_the_arm_follows_moving_goals_to_2_mm_within_its_speed_limits():
    command = replace(TASK.commands[GRIPPER], allowed=upright)
    envs = on_a_stand(12, task=replace(TASK, commands={**TASK.commands, GRIPPER: command}))
    state, errors, angles = envs.loop.state, [], []
    for _ in range(450):
        goal = state.commands[GRIPPER].copy()
        envs.step(np.zeros((12, 12)))
        point = np.array([1, 2, 0]) + Rotation.from_euler("z", 1.0).apply(goal[:, :3])
        sites = [envs.loop.physics.host(i)[1].site(go2_d1.GRIPPER).xpos.copy() for i in (0, 1, 2)]
        errors.append(np.linalg.norm(point[:3] - sites, axis=1))
        angles.append(state.joint_pos[:, ARM].copy())
    assert np.mean(errors[100:]) < 0.002
    assert (abs(np.diff(angles[::5], axis=0)) < 0.1 * 1.2 * np.array(go2_d1.ARM_SPEEDS)).all()


def test_the_arm_settles_on_a_held_pose_and_comes_to_rest_short_of_a_far_one():
    poses = np.array([(0.5, -0.2, 0.45, 0.3, 0.2, -0.6), (1.5, 0.3, 0.5, 0, 0, 0)])
    envs = on_a_stand(2, command={GRIPPER: poses})
    play(envs, np.zeros((400, 2, 12)))
    site = envs.loop.physics.host(0)[1].site(go2_d1.GRIPPER)
    wanted = Rotation.from_euler("z", 1.0) * Rotation.from_euler("xyz", poses[0, 3:])
    assert site.xmat == pytest.approx(wanted.as_matrix().ravel(), abs=0.002)
    assert abs(goal_errors(envs.loop.state, go2_d1.GRIPPER)[0]).max() < 0.002
    assert abs(envs.loop.state.joint_vel[:, ARM]).max() < 0.05


@pytest.mark.parametrize(("rate", "periods"), [(50, (1, 5, 5)), (200, (4, 20, 20))])
def test_legs_take_targets_at_50_hz_and_the_arm_at_10(rate, periods):
    env, targets = started(GO2, policy_rate=rate, command={WIDTH: 0.0}), []
    assert env.loop.state.dt == pytest.approx(1 / rate)
    for action in actions(env, 61):
        env.step(action)
        targets.append(env.data.ctrl.copy())
    for part, period in zip((slice(12), ARM, FINGERS), periods, strict=True):
        changes = np.flatnonzero(np.diff(targets, axis=0)[:, part].any(1)) + 1
        assert changes.tolist() == list(range(period, 61, period))
    assert np.diff(targets[:: periods[2]], axis=0)[:, FINGERS] == pytest.approx(-0.002)


def test_the_legs_move_alike_at_both_rates():
    slow, fast = (started(GO2, policy_rate=rate, command=(0, 0, 0)) for rate in (50, 200))
    moves = actions(slow, 30)
    play(slow, moves)
    play(fast, np.stack((moves, -moves, moves * 0, -moves), 1).reshape(-1, 12))
    assert fast.data.qpos == pytest.approx(slow.data.qpos, abs=1e-9)


def test_a_delay_lasts_for_its_episode():
    envs, delays = started(GO2, 40), []
    for action in actions(envs, 6):
        envs.step(action)
        delays.append(np.ceil(envs.loop.state.fields["actuator_delay"][:, 0] / 0.005))
    assert not delays[0].any()
    assert not np.ptp(delays[1:], axis=0).any()
    assert set(delays[-1]) == {0, 1, 2, 3, 4}


def test_a_marker_stays_in_the_grip_while_the_arm_moves_and_is_felt():
    env = started(GO2, holding="marker", randomize=False, observations={"touch": Touch(LEFT_PAD)})
    touch = play(env, np.zeros((250, 12)))[-1][0][env.layout["actor"]["touch"]]
    assert np.linalg.norm(env.data.body("held").xpos - env.data.site("gripper").xpos) < 0.002
    assert touch[1] * 180 == pytest.approx(180 - 55, abs=3)
    env.set_command({WIDTH: 0.04})
    assert not play(env, np.zeros((50, 12)))[-1][0][env.layout["actor"]["touch"]].any()
    assert env.data.body("held").xpos[2] < 0.45


def test_frames_show_both_taxel_maps():
    env = started(GO2, holding="marker", render_mode="rgb_array", render_size=(400, 300))
    empty = env.render()[150:, :110].astype(int)
    play(env, np.zeros((10, 12)))
    red, _, blue = env.render()[150:, :110].astype(int).transpose(2, 0, 1)
    lit = ((red > blue + 60) & (empty[..., 0] < 30)).any(1)
    assert np.count_nonzero(np.diff(1 * lit) == 1) == 2


def test_an_env_that_renders_restores_the_snapshot_of_one_that_does_not():
    plain, shown = started(GO2, seed=1), started(GO2, render_mode="rgb_array")
    shown.restore(plain.snapshot())
    np.testing.assert_equal(play(shown, actions(shown, 5)), play(plain, actions(plain, 5)))


def test_the_clock_trots_at_2_hz_and_rests_with_the_command():
    envs = started(GO2, 2, noise=0.0, command=[(0.5, 0, 0), (0, 0, 0)])
    for step in range(1, 40):
        clock = envs.step(np.zeros((2, 12)))[0][:, envs.layout["actor"]["clock"]]
        f = (step * 0.04 + np.array([0, 0.5, 0.5, 0]) + 1e-12) % 1
        cdf = norm(scale=0.07).cdf
        stance = cdf(f) * (1 - cdf(f - 0.5)) + cdf(f - 1) * (1 - cdf(f - 1.5))
        assert TROT.stance(envs.loop.state) == pytest.approx(np.array([stance, [1] * 4]), abs=1e-3)
        assert clock[0] == pytest.approx(
            [np.cos(2 * np.pi * f[0]), *np.sin(2 * np.pi * f)], abs=1e-6
        )
        assert not clock[1].any()


def test_velocity_commands_fill_their_ranges_and_leave_out_small_ones():
    commands = started(GO2, 2000).loop.state.commands[VELOCITY]
    moving = commands.any(1)
    assert abs(commands).max(0) == pytest.approx([0.8] * 3, abs=0.01)
    assert not (abs(commands[moving]) < (0.2, 0.2, 0.4)).all(1).any()
    assert (~moving).mean() == pytest.approx(0.128, abs=0.025)


def ground_heights(env, points):
    """By MuJoCo's rays, which pass through the robot."""
    mujoco.mj_forward(env.model, env.data)
    ground = np.array([1, 0, 0, 0, 0, 0], np.uint8)
    down = np.array([0.0, 0.0, -1.0])
    return np.array(
        [
            1 - mujoco.mj_ray(env.model, env.data, [*xy, 1], down, ground, 1, -1, None)
            for xy in points
        ]
    )


@pytest.mark.parametrize("level", [0, 1, 5, 9])
def test_the_ground_has_its_levels_bumps_and_stays_put_as_the_robot_travels(level):
    env = started(GO2, events={"terrain": PickTerrain(level, level)})
    around, top = np.random.default_rng(0).uniform(-1, 1, (300, 2)), 0.05 * level / 9
    for edge in np.array([(1.2, 1.2), (-8.4, 61.2)]):  # The field moves as the base crosses these.
        sides = []
        for env.data.qpos[:2] in (edge - 0.01, edge + 0.01):
            env.data.qvel = 0
            env.step(np.zeros(12))
            sides.append((ground_heights(env, edge + around), env.data.mocap_pos.copy()))
        (before, there), (heights, here) = sides
        assert (there != here).any() == (level > 0)
        assert heights == pytest.approx(before, abs=1e-6)
        assert 0.85 * top <= heights.max() <= top + 1e-6
        assert heights.mean() == pytest.approx(top / 2, abs=0.04 * top)
    assert env.state()[env.layout["critic"]["height"]][1] == pytest.approx(top / 2)


@pytest.mark.parametrize(("curriculum", "highest"), [(0, 0), (0.5, 5), (1, 9)])
def test_the_curriculum_sets_the_roughest_ground(curriculum, highest):
    envs = started(GO2, 200)
    envs.set_curriculum(curriculum)
    envs.reset()
    levels = envs.state()[:, envs.layout["critic"]["height"]][:, 1] * 2 / 0.05 * 9
    assert set(levels.round()) == set(range(highest + 1))


def test_the_feet_carry_the_weight_on_rough_ground(device):
    rough = {
        "terrain": PickTerrain(9, 9),
        "lift": replace(TASK.randomization["start_joints"], share=0),
    }
    envs, forces = started(GO2, 1, device=device, randomize=False, events=rough), []
    for _ in range(90):
        envs.step(np.zeros((1, 12)))
        forces.append(float(FEET.force(envs.loop.state, substeps=True)[..., 2].mean(1).sum()))
    assert np.mean(forces[50:]) == pytest.approx((15.206 + 2.941) * 9.81, rel=0.02)


def test_rewards_and_observations_follow_their_formulas():
    env = started(GO2, randomize=False, noise=0.0, command=(0.5, -0.2, 0.3))
    model, data, state = env.model, env.data, env.loop.state
    past, airborne, landings = None, np.zeros(4), 0
    for step, action in enumerate(np.repeat(actions(env, 16, size=0.35), 4, axis=0)):
        goal = state.commands[GRIPPER][0].copy()
        observation, _, _, _, info = env.step(action)
        turn = Rotation.from_quat(data.qpos[3:7], scalar_first=True)
        roll, pitch, yaw = turn.as_euler("xyz")
        stance_frame = Rotation.from_euler("z", yaw)
        v, w, q = turn.inv().apply(data.qvel[:3]), data.qvel[3:6], data.qpos[7:19] - state.pose[:12]
        feet = np.array([data.site(foot).xpos for foot in go2_d1.ROBOT.feet])
        speeds = np.zeros((4, 6))
        for foot, speed in zip(go2_d1.ROBOT.feet, speeds, strict=True):
            site = model.site(foot).id
            mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_SITE, site, speed, 0)
        speeds, force, c = speeds[:, 3:], FEET.force(state)[0], TROT.stance(state)[0]
        now = data.qvel[6:18].copy(), data.actuator_force[:12].copy(), force, action
        down = FEET.touched(state)[0]
        miss = (
            np.append(data.qpos[:2], 0) + stance_frame.apply(goal[:3]) - data.site("gripper").xpos
        )
        if past:
            dq, dtau, df, da = (new - old for new, old in zip(now, past, strict=True))
            wanted = {
                "linear_tracking": 2 * np.exp(-((v[0] - 0.5) ** 2 + (v[1] + 0.2) ** 2) / 0.2),
                "yaw_tracking": 0.5 * np.exp(-((w[2] - 0.3) ** 2) / 0.2),
                "air_time": 2 * ((airborne - 0.5) * down * (airborne > 0)).sum(),
                "foot_height": min(np.linalg.norm(feet[:2, 2]) - 0.1, 0),
                "swing_force": -2 * ((1 - c) * (1 - np.exp(-(force**2).sum(1) / 100))).mean(),
                "stance_velocity": -2 * (c * (1 - np.exp(-(speeds**2).sum(1) / 0.5))).mean(),
                "torque": -2.5e-5 * now[1] @ now[1],
                "joint_acceleration": -7.5e-7 * dq @ dq / 0.02**2,
                "action_rate": -0.015 * da @ da * 3.5**2,
                "foot_jerk": -2e-4 * np.linalg.norm(df, axis=1).sum() * (step >= 49),
                "foot_drag": -0.08 * abs(speeds[force.any(1)]).sum(),
                "posture": 1.5 * np.exp(-0.05 * abs(q).sum()),
                "gripper": 0.8 * np.exp(-2 * abs(miss).sum()),
                "roll": -2 * abs(roll),
                "height": -5 * abs(data.qpos[2] - 0.3),
                "work": -0.003 * abs(now[0] @ now[1]),
                "torque_change": -1e-7 * dtau @ dtau,
            }
            got = {name: info["reward_terms"][name] / 0.02 for name in wanted}
            assert got == pytest.approx(wanted, rel=1e-5, abs=1e-8)
            landings += wanted["air_time"] != 0
        past, airborne = now, (airborne + 0.02) * ~down

        goal, layout = state.commands[GRIPPER][0], env.layout["actor"]
        point = stance_frame.apply(goal[:3]) - (0, 0, data.qpos[2])
        ahead = (stance_frame * Rotation.from_euler("xyz", goal[3:6])).apply((1, 0, 0))
        seen = turn.inv().apply([point, ahead]).ravel()
        assert observation[layout["goal"]] == pytest.approx(seen, abs=1e-6)
        assert observation[layout["tilt"]] == pytest.approx([roll, pitch], abs=1e-6)
    assert landings > 3
    assert observation.shape == (11 * 71,)


def test_the_mirror_matches_a_mirrored_world():
    flip = np.array([1, -1, 1, -1, 1, -1])
    goal = np.array([0.5, 0.2, 0.5, 0.2, 0.1, 0.4])
    held = {VELOCITY: np.zeros((2, 3)), GRIPPER: [goal, goal * flip]}
    envs = started(GO2, 2, randomize=False, noise=0.0, privileged=True, command=held)
    order, signs = envs.mirror("action")
    action = actions(envs, 1, size=0.05)[0, 0]
    seen = play(envs, np.tile([action, action[order] * signs], (200, 1, 1)))[-1][0]
    for group, (own, other) in seen.items():
        order, signs = envs.mirror(group)
        assert own[order] * signs == pytest.approx(other, abs=0.03)


@pytest.mark.parametrize("xp", [np, torch])
def test_rotations_are_scipys(xp):
    angles = np.random.default_rng(0).uniform(-3, 3, (2, 50, 3))
    start, end = (Rotation.from_euler("xyz", part) for part in angles)
    ours = maths.from_euler(xp, xp.asarray(angles))
    between = maths.rotation_between(xp, *ours)
    assert np.asarray(between) == pytest.approx((end * start.inv()).as_rotvec())
    assert np.asarray(maths.pointing(xp, xp.asarray(angles[0]))) == pytest.approx(
        start.apply((1, 0, 0))
    )
    assert not maths.rotation_between(xp, ours[0], -ours[0]).round(decimals=9).any()


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"policy_rate": 100}, "50 or 200"),
        ({"observations": {"back": Touch(replace(LEFT_PAD, face="+y"))}}, "already senses on"),
        ({"holding": "pen"}, "'marker', or an STL or OBJ file"),
        ({"command": {GRIPPER: (550, 0, 170)}}, "550 m away"),
        ({"command": {GRIPPER: (0.5, 0.0)}}, "gripper command must be"),
        ({"command": {WIDTH: 30}}, "width of 30 m is outside"),
    ],
)
def test_bad_options_are_refused_with_the_cause(kwargs, message):
    with pytest.raises(ValueError, match=message):
        gym.make(GO2, **kwargs)

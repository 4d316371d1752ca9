"""The terms that shape training, against MuJoCo's own state, mostly on another robot than ours."""

from itertools import groupby

import mujoco
import numpy as np
import pytest
from helpers import GO2, STAGE_2, STAND, WALK, started
from scipy.spatial.transform import Rotation

import locomanip
from locomanip import observations, rewards, terminations
from locomanip.commands import GRIPPER, TOUCH, VELOCITY, Gait, VelocityCommand
from locomanip.commands.gripper import goals_in_world
from locomanip.robots import g1, go2_d1, h1_2
from locomanip.sensors import Contacts
from locomanip.sensors.balance import Pendulum
from locomanip.tasks.go2 import shaping as go2_shaping
from locomanip.tasks.go2.arm_track import LEFT_PAD

SOLES, CONTACTS = g1.ROBOT.foot_frames, Contacts(g1.ROBOT.feet, against="floor")
PENDULUM = Pendulum(SOLES, seconds=0.26, sole_ahead=0.01)
AHEAD, STOP = (0.6, 0.0, 0.0), (0.0, 0.0, 0.0)


def with_terms(env_id, *terms, **kwargs):
    own = {f"own {i}": term for i, term in enumerate(terms)}
    return started(env_id, randomize=False, noise=0.0, rewards=own, **kwargs)


def now(env, term):
    """The term's value for the state as it was just set."""
    env.loop.physics.forward(True)
    return term(env.loop.state)[0]


def walk(env, env_id, steps):
    """Yields after each step of the reference policy."""
    policy, (observation, _) = locomanip.load_policy(env_id), env.reset(seed=0)
    for step in range(steps):
        observation, _, fell, *_ = env.step(policy(observation))
        assert not fell
        yield step


def twist(env, kind, name, local=False):
    """The angular and the linear velocity."""
    both, kind = np.zeros(6), mujoco.mju_str2Type(kind)
    number = mujoco.mj_name2id(env.model, kind, name)
    mujoco.mj_objectVelocity(env.model, env.data, kind, number, both, local)
    return both[:3], both[3:]


def places(env, sites=SOLES):
    return np.array([env.data.site(site).xpos for site in sites])


def test_the_capture_point_leads_the_centre_of_mass_by_its_velocity():
    capture, centre = observations.CapturePoint(PENDULUM), observations.CentreOfMass(SOLES)
    imbalance, toppling = rewards.Imbalance(PENDULUM), terminations.Toppling(PENDULUM, 0.2)
    seen = {"heading": observations.heading}
    env = with_terms(WALK, imbalance, critic_observations=seen)
    assert not now(env, toppling)
    env.data.qpos[:7] = 2, 1, 0.76, np.cos(0.4), 0, 0, np.sin(0.4)
    env.data.qvel[:3] = velocity = np.array([0.9, -0.6, 0.1])
    assert now(env, toppling)

    ahead, feet = np.array([np.cos(0.8), np.sin(0.8), 0]), places(env)
    mass_centre = np.average(env.data.xipos, 0, env.model.body_mass)
    point = mass_centre + 0.26 * velocity - feet.mean(0)
    assert now(env, centre) == pytest.approx(mass_centre - feet)
    assert now(env, capture) == pytest.approx(point)
    assert now(env, imbalance) == pytest.approx(np.hypot(*(point - 0.01 * ahead)[:2]), abs=1e-4)
    assert now(env, observations.heading) == pytest.approx(ahead)


def test_a_step_is_missed_only_beyond_the_feet_and_each_part_of_one_counts():
    missed = rewards.MissedStep(PENDULUM, CONTACTS)
    marching = rewards.Marching(SOLES, CONTACTS)
    env = with_terms(WALK, missed, marching)
    env.data.qpos[2] += 0.1  # No weight is on either foot.
    assert (now(env, missed), now(env, marching)) == pytest.approx((0, 0), abs=1e-6)
    env.data.qvel[1] = 0.45  # Towards a foot.
    assert now(env, missed) == 0
    env.data.qvel[:2] = -0.9, 0  # The feet move along, which is 0.9 / 1.5 of a swing.
    assert now(env, missed) == pytest.approx(1 - 0.5 * 0.6, abs=1e-3)
    env.data.qpos[7:13] += -0.6, 0, 0, 1.2, -0.6, 0  # The left foot is up,
    assert now(env, missed) == pytest.approx(1 - 0.5 * 0.6 - 0.3, abs=5e-3)
    assert now(env, marching) == 0.5
    env.data.qvel[6] = 3.0  # and swings back.
    assert now(env, missed) == pytest.approx(1 - 0.5 - 0.3)


def test_striding_and_marching_follow_the_steps_of_a_walk():
    strides = [rewards.Striding(SOLES, CONTACTS, seconds=own) for own in (0.45, 0.05)]
    marching, still = rewards.Marching(SOLES, CONTACTS), rewards.StandingStill(SOLES, CONTACTS)
    env, paid = with_terms(WALK, *strides, marching, still, command=AHEAD), []
    state, shifts = env.loop.state, []
    for _ in walk(env, WALK, 100):
        gap = abs(np.diff(places(env)[:, 2]))[0]
        paid.append([term(state)[0] for term in strides])
        assert still(state)[0] == 0
        if CONTACTS.touched(state).all():
            assert paid[-1][0] == 0
        elif paid[-1][0]:
            assert paid[-1][0] == pytest.approx(0.4 + 0.6 * min(gap / 0.06, 1))
            shifts.append(2 * marching(state)[0] - min(gap / 0.04, 1))
    assert np.median(shifts) == pytest.approx(327 / (327 + 100), abs=0.05)  # It weighs 327 N.
    usual, hasty = (
        [len([*run]) for pays, run in groupby(own > 0) if pays] for own in np.array(paid).T
    )
    assert len(usual) > 3
    assert max(hasty) <= 2 < max(usual)  # Two steps of 20 ms are within 0.05 s.


def test_standing_is_paid_and_restlessness_costs_only_at_rest():
    feet = h1_2.ROBOT.foot_frames
    still = rewards.StandingStill(feet, Contacts(h1_2.ROBOT.feet, against="floor"))
    restless = rewards.Restlessness(feet)
    env = with_terms(STAND, still, restless, commands={VELOCITY: VelocityCommand(standing=1.0)})
    for _ in range(5):
        env.step(np.zeros(12))
    env.data.qvel[:6] = 0.1, -0.2, 0.0, 0.3, 0.0, 0.6
    env.loop.physics.forward(True)
    speeds = [np.linalg.norm(twist(env, "xbody", foot)[1]) for foot in feet]
    assert now(env, still) == pytest.approx(0.5 + 0.5 * np.exp(-sum(speeds) / 0.4))
    assert now(env, restless) == pytest.approx(0.1**0.5 + np.mean(speeds))
    env.loop.state.commands[VELOCITY][:] = AHEAD
    assert now(env, restless) == 0


def test_a_clock_wants_the_swinging_foot_up_and_the_other_down():
    gait = Gait(SOLES, offsets=(0.0, 0.5), frequency=1.25, blur=0.001)
    low = rewards.LowSwing(gait, clearance=0.15, foot_radius=0.01)
    missed = rewards.MissedStance(gait, CONTACTS)
    env, seen = with_terms(WALK, low, missed, command=AHEAD), set()
    for step in walk(env, WALK, 80):
        phase = (step + 1) % 40 / 40
        if phase in (0, 0.5):
            continue
        swinging, arc = int(phase < 0.5), abs(np.sin(2 * np.pi * phase))
        short = max(0.15 * arc - (places(env)[swinging, 2] - 0.01), 0) * (arc > 0.3)
        airborne = not CONTACTS.touching(env.loop.state)[0, 1 - swinging]
        values = [term(env.loop.state)[0] for term in (low, missed)]
        assert values == pytest.approx([short, airborne / 2], abs=1e-6)
        seen.add((short > 0, airborne))
    assert len(seen) == 4


def test_wandering_counts_from_where_the_robot_was_told_to_stop():
    wandering = rewards.Wandering(per_radian=0.5)
    env = with_terms(WALK, wandering, command=AHEAD)
    assert all(wandering(env.loop.state)[0] == 0 for _ in walk(env, WALK, 40))
    env.set_command(STOP)
    env.step(np.zeros(29))
    before = now(env, observations.from_stance).copy()
    assert np.linalg.norm(before) < 0.05 < 0.2 < env.data.qpos[0]
    env.data.qpos[:2] += 0.3, -0.4
    turned = Rotation.from_euler("z", 0.6) * Rotation(env.data.qpos[3:7], scalar_first=True)
    env.data.qpos[3:7] = turned.as_quat(scalar_first=True)
    moved = before + np.array([0.3, -0.4, 0.6])
    assert now(env, observations.from_stance) == pytest.approx(moved)
    assert now(env, wandering) == pytest.approx(np.linalg.norm(moved * (1, 1, 0.5)))


def test_only_a_low_goal_needs_a_lean_and_that_lean_costs_nothing():
    goals = {GRIPPER: [(0.5, 0, 0.6), (0.58, 0, 0.25), (0.58, 0, 0.17)]}
    error, extras = go2_shaping.REWARDS["lean_error"], go2_shaping.CRITIC_EXTRAS
    envs = with_terms(GO2, error, num_envs=3, command=goals, critic_observations=extras)
    envs.step(np.zeros((3, 12)))
    high, middle, low = leans = envs.state()[:, -1]
    assert high < 0.1 < middle < low < 1.2
    state = envs.loop.state
    state.qpos[:, 2:7] = 0.3 - 0.05 * low, np.cos(0.15 * low), 0, np.sin(0.15 * low), 0
    envs.loop.physics.forward(np.ones(3, bool))
    assert error(state) == pytest.approx((low - leans) * (0.05 + 0.3 * 0.3), abs=1e-6)


def test_the_grippers_precision_weighs_its_distance_and_its_angle():
    terms = [rewards.GripperPrecision(go2_d1.GRIPPER, 0.2, own) for own in (0.0, 0.1)]
    env = with_terms(GO2, *terms, command={GRIPPER: (0.5, 0.1, 0.4, 0.3, 0.5, -0.2)})
    env.step(np.zeros(12))
    point, angles = (own[0, 0] for own in goals_in_world(env.loop.state))
    site = env.data.site(go2_d1.GRIPPER)
    turn = Rotation.from_euler("xyz", angles) * Rotation.from_matrix(site.xmat.reshape(3, 3)).inv()
    errors = np.linalg.norm(point - site.xpos) + np.array([0, 0.1]) * turn.magnitude()
    assert [now(env, term) for term in terms] == pytest.approx(np.exp(-errors / 0.2))


def test_touch_precision_pays_for_each_value_of_the_descriptor():
    term = rewards.TouchPrecision(LEFT_PAD, width=0.1)
    state = with_terms(STAGE_2, term).loop.state
    state.commands[TOUCH][:] = LEFT_PAD.descriptor(state) + np.array([0.1, 0, -5, 0])
    assert term(state)[0] == pytest.approx(np.exp(-1) + 1 + 0 + 1)


def test_drills_give_their_share_of_episodes_low_goals_straight_ahead():
    drills = go2_shaping.low_drills(go2_shaping.GOALS, 0.3)
    envs = started(GO2, 100, commands={GRIPPER: drills}, randomize=False)
    state = envs.loop.state
    state.steps += 400  # The first glide is over, and the next one starts at its waypoint.
    state.enter("command 'gripper'")
    goals, chosen = drills(state), state.memories[drills][:, 0] > 0
    assert chosen.mean() == pytest.approx(0.3, abs=0.12)
    assert goals[chosen, 2].max() < 0.35 < np.median(goals[~chosen, 2])
    assert abs(goals[chosen, 1]).max() < 0.26 < abs(goals[~chosen, 1]).max()


def test_a_bipeds_terms_refuse_four_feet():
    feet = go2_d1.ROBOT.feet
    with pytest.raises(ValueError, match="Striding is for two feet"):
        rewards.Striding(feet, Contacts(feet))
    with pytest.raises(ValueError, match="MissedStep is for two feet"):
        rewards.MissedStep(Pendulum(feet, 0.2), Contacts(feet))
    with pytest.raises(ValueError, match="Marching is for two feet"):
        rewards.Marching(feet, Contacts(feet))

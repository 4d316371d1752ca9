"""Divergence, buffers, randomisation and repeatability."""

import copy
import pickle
import warnings
from pathlib import Path

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from helpers import (
    GO2,
    IDS,
    FailAt,
    actions,
    assert_same,
    at_joints,
    model_draws,
    play,
    started,
    without_step_events,
)

import locomanip
from locomanip.events import Randomize

PINS = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize(("field", "value"), [("qvel", np.nan), ("qpos", np.nan), ("qvel", 1e7)])
def test_a_diverged_world_ends_is_counted_and_harms_nobody(env_id, device, field, value):
    envs, twin = (started(env_id, 3, device=device, privileged=True) for _ in range(2))
    envs.loop.physics.data(field)[1, 2] = value
    host = envs.loop.physics.numpy
    for step, action in enumerate(actions(envs, 3)):
        observation, reward, terminated, _, info = envs.step(action)
        assert terminated.tolist() == info["diverged"].tolist() == [False, step == 0, False]
        for output in (*observation.values(), reward, *info["reward_terms"].values()):
            assert np.isfinite(host(output)).all()
        wanted = twin.step(action)[0]["critic"]
        np.testing.assert_allclose(host(observation["critic"])[::2], host(wanted)[::2], atol=1e-4)
    assert envs.diverged_count == 1


def test_diverging_pays_no_better_than_failing(any_id):
    """World 0 blows up in the step in which world 1, its twin, fails."""
    envs = started(any_id, 2, [5, 5], terminations={"mine": FailAt(4, world=1)})
    moves = actions(envs, 4)[:, :1].repeat(2, 1)
    play(envs, moves[:3])
    envs.loop.state.qvel[0, 0] = 1e7
    _, reward, terminated, _, info = envs.step(moves[3])
    assert (terminated.tolist(), info["diverged"].tolist()) == ([True, True], [True, False])
    assert reward[0] <= min(reward[1] + 0.002 * abs(reward[1]), 0)


def test_a_single_env_survives_divergence(env_id):
    env = started(env_id)
    env.data.qvel[7] = np.nan
    observation, reward, terminated, _, info = env.step(actions(env, 1)[0])
    assert np.isfinite(observation).all()
    assert (terminated, info["diverged"], env.diverged_count) == (True, True, 1)
    assert max(reward, *info["reward_terms"].values()) <= 0
    env.reset(seed=0)
    assert_same(play(env, actions(env, 3)), play(started(env_id), actions(env, 3)))


@pytest.mark.parametrize("setting", ["max_contacts", "max_constraints"])
def test_a_small_buffer_is_reported_by_name(env_id, setting):
    envs = started(env_id, 1, device="warp-cpu", **{setting: 2})
    with pytest.warns(RuntimeWarning, match=f"lost contacts.*{setting}=2"):
        play(envs, actions(envs, 12))


def test_default_buffers_survive_falls(env_id):
    envs = started(env_id, 2, device="warp-cpu", autoreset_mode="disabled", **at_joints(env_id))
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        steps = play(envs, np.repeat(actions(envs, 9, size=1.0), 10, axis=0))
    assert any(step[2].any() for step in steps)
    assert envs.diverged_count == 0


@pytest.mark.parametrize("num_envs", [None, 2])
def test_randomisation_does_not_drift(env_id, num_envs):
    env = started(env_id, num_envs)
    nominal = env.loop.spec.compile()
    for _ in range(1000):
        env.reset()
    for name in dict(model_draws(env)):
        base = getattr(nominal, name)
        reach = [base]
        for draw in (draw for field, draw in model_draws(env) if field == name):
            ends = np.min(draw.low), np.max(draw.high)
            apply = {"add": np.add, "scale": np.multiply, "set": np.full_like}[draw.operation]
            reach += [apply(value, end) for value in reach for end in ends]
        values = env.loop.state.fields[name]
        assert (np.min(reach, 0) <= values).all(), name
        assert (values <= np.max(reach, 0)).all(), name


def test_a_randomised_world_moves_like_a_model_compiled_with_its_values(env_id, device):
    heavier = Randomize("body_mass", ".", 0.7, 1.3, operation="scale")
    events = {"mass": heavier, **without_step_events(env_id)}
    if device != "cpu" and env_id == GO2:
        events["terrain"] = None  # The backends pick other contacts on a height field.
    kwargs = {"device": device, "autoreset_mode": "disabled", **at_joints(env_id)}
    envs = started(env_id, 2, events=events, **kwargs)
    physics, spec = envs.loop.physics, envs.loop.spec
    drawn, start = physics.host(1)
    for body in spec.bodies[1:]:
        own = drawn.body(body.name)
        body.explicitinertial, body.fullinertia = True, [np.nan] * 6
        body.mass, body.inertia, body.iquat = own.mass[0], own.inertia, own.iquat
        body.pos, body.ipos = own.pos, own.ipos
    for geom in spec.geoms:
        geom.friction = drawn.geom_friction[geom.id]
        if geom.name in ("marker", "chip", "fruit"):
            geom.size = drawn.geom_size[geom.id]
    for joint in spec.joints:
        joint.damping[0] = drawn.joint(joint.name).damping[0]
    for actuator in spec.actuators:
        own = drawn.actuator(actuator.name)
        actuator.gainprm, actuator.biasprm = own.gainprm, own.biasprm
    model = spec.compile()
    data = mujoco.MjData(model)
    data.qpos, data.qvel = start.qpos, start.qvel
    data.mocap_pos, data.mocap_quat = start.mocap_pos, start.mocap_quat
    for name in ("body_subtreemass", "body_invweight0", "dof_invweight0"):
        own = physics.numpy(physics.field(name)[1])
        np.testing.assert_allclose(own, getattr(model, name), rtol=1e-4, atol=1e-9)
    for action in actions(envs, 8):
        envs.step(action)
        data.ctrl = physics.numpy(physics.data("ctrl")[1])
        mujoco.mj_step(model, data, physics.substeps)
    tolerance = 1e-5 if device == "cpu" else 5e-3
    np.testing.assert_allclose(physics.numpy(physics.data("qpos")[1]), data.qpos, atol=tolerance)


def test_an_external_force_keeps_its_direction_and_its_world(env_id):
    def weightless(spec):
        spec.option.gravity = 0, 0, 0
        spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)

    kwargs = {"edit_spec": weightless, "randomize": False, "autoreset_mode": "disabled"}
    kwargs |= at_joints(env_id)
    envs, twin = (started(env_id, 2, events=without_step_events(env_id), **kwargs) for _ in "ab")
    state = envs.loop.state
    root = state.model.body(state.task.root)
    state.data("xfrc_applied")[0, root.id] = 10, 0, 0, 0, 0, 0.09 * root.subtreemass[0]
    still = np.zeros((25, *envs.action_space.shape))
    assert_same(play(envs, still)[-1][0][1], play(twin, still)[-1][0][1])
    model, data = envs.loop.physics.host(0)
    mujoco.mj_subtreeVel(model, data)
    assert data.xmat[root.id, 0] < 0.95  # It has turned.
    momentum = data.subtree_linvel[root.id] * root.subtreemass
    np.testing.assert_allclose(momentum, [10 * data.time, 0, 0], atol=0.1)
    envs.reset(options={"reset_mask": np.array([False, True])})
    assert state.data("xfrc_applied")[0].any()


def test_a_world_depends_on_its_seed_alone(env_id):
    steps = locomanip.task_of(env_id).control_steps
    kwargs = {"privileged": True, "max_episode_steps": 160 // steps, "autoreset_mode": "same_step"}
    many = started(env_id, 5, seed=10, num_threads=3, **kwargs)
    one = started(env_id, 1, seed=13, num_threads=1, **kwargs)
    for action in actions(many, 300 // steps):
        (theirs, their_reward, *_), (own, reward, *_) = many.step(action), one.step(action[3:4])
        assert_same([own[g][0] for g in own], [theirs[g][3] for g in own])
        assert reward[0] == their_reward[3]


@pytest.mark.parametrize(("num_envs", "device"), [(None, None), (2, "cpu"), (2, "warp-cpu")])
def test_copies_and_snapshots_continue_exactly(env_id, num_envs, device):
    kwargs = {"device": device, "max_episode_steps": 6} if num_envs else {}
    env = started(env_id, num_envs, **kwargs)
    env.set_curriculum(0.5)
    if num_envs is None:
        env.model.opt.gravity[2] = -8.0
    play(env, actions(env, 4))
    snapshot, copies = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]

    def future(env):
        steps = [step[:4] for step in play(env, actions(env, 5, seed=1))] + [env.reset()[:1]]
        return [[np.asarray(value) for value in step] for step in steps]

    wanted = future(env)
    env.set_curriculum(1.0)
    env.restore(snapshot)
    for other in (env, *copies):
        assert other.curriculum == 0.5
        assert_same(future(other), wanted)


@pytest.mark.parametrize("any_id", IDS)
def test_a_stored_rollout_pins_the_id(any_id):
    """If a change makes this fail, it has to raise the id's version."""
    path, rollout = PINS / f"{any_id}.npy", pinned_rollout(any_id)
    if not path.exists():
        np.save(path, rollout)
        pytest.fail(f"{any_id} had no stored rollout. Commit the new {path.name}.")
    np.testing.assert_allclose(rollout, np.load(path), atol=2e-3)


def pinned_rollout(env_id):
    env = gym.make(env_id, privileged=True, flat=True)
    rows = []
    for seed in range(2):
        env.reset(seed=seed)
        for observation, _, terminated, _, info in play(env, actions(env, 12, seed))[::5]:
            terms = np.array([value for _, value in sorted(info["reward_terms"].items())])
            rows.append([*observation["actor"], *observation["critic"], *terms * 50, terminated])
    return np.array(rows, np.float32)

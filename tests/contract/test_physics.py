"""Our scenes against independent truth and stored rollouts, with tolerances that fit them."""

import warnings

import gymnasium as gym
import mujoco
import numpy as np
import pytest
import torch
from helpers import (
    DATA,
    GO2,
    STAGE_2,
    actions,
    assert_same,
    at_joints,
    play,
    started,
    without_step_events,
)
from pretend_cuda import pretend_cuda

from locomanip.events import ControlDelay, Randomize
from locomanip.tasks.touch.station import variable
from locomanip.testing.subject import BRIEF, WARP, WORLDS


def model_draws(env):
    """Each model field that the env draws at a reset, with the event that draws it."""
    draws = [event for event in env.loop.task.events.values() if isinstance(event, Randomize)]
    return [(name, draw) for draw in draws for name in (draw.field, *(draw.also or ()))]


def test_successive_episodes_differ_in_all_that_is_randomised(subject):
    envs = subject.new_env(1, noise=0.0, autoreset_mode="same_step", max_episode_steps=1)
    state, events = envs.loop.state, envs.loop.task.events.values()
    variables = [name for event in events for name in getattr(event, "ranges", ())]
    draws = []
    for action in actions(envs, 3):
        observation = envs.step(action)[0]["actor"]
        drawn = [state.fields[name] for name, _ in model_draws(envs)]
        drawn += [variable(state, name) for name in variables]
        start = np.append(state.qpos, state.data("mocap_pos"))
        seen = [] if subject.id == STAGE_2 else [observation]  # It sees nothing of its scene.
        draws.append([values.tobytes() for values in (*seen, start, *drawn)])
    assert drawn
    assert all(len(set(three)) == 3 for three in zip(*draws, strict=True))


def test_draws_of_the_model_keep_to_their_ranges(subject):
    env = subject.new_env(64)
    nominal = env.loop.spec.compile()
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


def test_a_randomised_world_moves_like_a_model_compiled_with_its_values(subject, device):
    heavier = Randomize("body_mass", ".", 0.7, 1.3, operation="scale")
    events = {"mass": heavier, **without_step_events(subject.id)}
    if device != "cpu" and subject.id.replace("Shaped", "") == GO2:
        events["terrain"] = None  # The backends pick other contacts on a height field.
    kwargs = {"device": device, "autoreset_mode": "disabled", **at_joints(subject.id)}
    envs = started(subject.id, 2, events=events, **kwargs)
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


def test_an_external_force_keeps_its_direction_and_its_world(subject):
    def weightless(spec):
        spec.option.gravity = 0, 0, 0
        spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)

    kwargs = {"edit_spec": weightless, "randomize": False, "autoreset_mode": "disabled"}
    kwargs |= at_joints(subject.id)
    envs, twin = (
        started(subject.id, 2, events=without_step_events(subject.id), **kwargs) for _ in "ab"
    )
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


def test_a_delay_can_be_added_to_any_joints(subject):
    late = {"delay": ControlDelay(tuple(subject.task.pose), 4)}
    prompt, delayed = (started(subject.id, randomize=False, events=own) for own in (None, late))
    for env in (prompt, delayed):
        play(env, actions(env, 8))
    assert abs(prompt.data.qpos - delayed.data.qpos).max() > 1e-4


def test_graphs_replay_every_term_exactly(subject):
    """Under the stand-in for a GPU, which also refuses to mix its tensors with the host's."""

    def results(envs):
        steps = play(envs, actions(envs, 4))
        return torch.cat(
            [own.flatten() for seen, pay, *_ in steps for own in (*seen.values(), pay)]
        )

    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        eager = results(subject.env(WORLDS, device=WARP, **BRIEF))
        with pretend_cuda():
            replayed = results(subject.new_env(WORLDS, device="cuda", **BRIEF))
            assert replayed.is_cuda
    assert eager.isfinite().all()
    assert torch.equal(replayed, eager)


def test_a_stored_rollout_pins_the_id(subject):
    """If a change makes this fail, it has to raise the id's version."""
    path, rollout = DATA / f"{subject.id}.npy", pinned_rollout(subject.id)
    if not path.exists():
        np.save(path, rollout)
        pytest.fail(f"{subject.id} had no stored rollout. Commit the new {path.name}.")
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

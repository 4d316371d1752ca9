"""MuJoCo Warp, on its CPU device, against native MuJoCo."""

import warnings

import gymnasium as gym
import numpy as np
import torch
from helpers import BY_TOUCH, FRUIT, actions, at_joints, play, started
from pretend_cuda import pretend_cuda


def test_both_backends_agree_step_by_step(env_id):
    """Each step starts from the CPU's state, since contact makes free rollouts drift apart."""
    kwargs = {"privileged": True, "randomize": False, "autoreset_mode": "disabled"}
    kwargs |= at_joints(env_id)
    if env_id == FRUIT:  # Warp takes models from a pool, and so would meet other fruit.
        kwargs["events"] = {"kind": None}
    cpu, warp = (started(env_id, 3, device=device, **kwargs) for device in ("cpu", "warp-cpu"))
    errors, reward_errors = [], []
    for action in actions(cpu, 40):
        for name in ("qpos", "qvel", "qacc_warmstart"):
            warp.loop.physics.data(name)[:] = torch.tensor(cpu.loop.physics.data(name))
        (wanted, wanted_reward, wanted_end, *_), (got, reward, end, *_) = (
            env.step(action) for env in (cpu, warp)
        )
        assert got["actor"].dtype == reward.dtype == torch.float32
        assert end.tolist() == wanted_end.tolist()
        errors += [*np.hstack([abs(got[group].numpy() - wanted[group]) for group in got])]
        reward_errors += [*abs(reward.numpy() - wanted_reward)]
    # A contact that one backend finds a substep earlier shows in a few rows.
    assert np.quantile(errors, 0.9, axis=0).max() < 0.02
    assert np.quantile(reward_errors, 0.9) < 1e-4


def test_every_term_can_be_captured_and_its_graph_replays_it_exactly(env_id):
    """Under the stand-in for a GPU, which also refuses to mix its tensors with the host's."""

    def results(device):
        envs = started(env_id, 2, device=device, privileged=True, max_episode_steps=2)
        steps = play(envs, actions(envs, 4))
        return torch.cat(
            [own.flatten() for seen, pay, *_ in steps for own in (*seen.values(), pay)]
        )

    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        eager = results("warp-cpu")
        with pretend_cuda():
            replayed = results("cuda")
            assert replayed.is_cuda
    assert eager.isfinite().all()
    assert torch.equal(replayed, eager)


def test_both_backends_draw_the_same_commands_and_noise(env_id):
    cpu, warp = (
        gym.make_vec(env_id, 16, device=device, flat=True) for device in ("cpu", "warp-cpu")
    )
    np.testing.assert_allclose(warp.reset(seed=4)[0].numpy(), cpu.reset(seed=4)[0], atol=1e-5)


def test_warp_draws_a_new_model_for_reset_worlds_only(env_id):
    envs = started(env_id, 3, device="warp-cpu")
    written = {event.field for event in envs.loop.task.events.values() if hasattr(event, "field")}
    written |= {"geom_friction"} if env_id in BY_TOUCH else set()
    fields = {name: envs.loop.state.fields[name] for name in written}
    before = {name: values.clone() for name, values in fields.items()}
    envs.reset(options={"reset_mask": torch.tensor([False, True, False])})
    assert fields
    for name, values in fields.items():
        assert (values != before[name]).flatten(1).any(1).tolist() == [False, True, False]
        assert not torch.equal(values[0], values[2])

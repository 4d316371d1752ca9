"""FAME's networks and curriculum in the reference trainer."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
import torch
from examples.ppo.checkpoint import Progress
from examples.ppo.env import make_env
from examples.ppo.recipes import RECIPES
from helpers import SEATED, STAND, started
from learning.test_ppo import SIZE, TINY, loaded, scalars

import locomanip
from locomanip.learning.ppo import curriculum
from locomanip.learning.ppo.algorithm import make_algorithm, make_networks
from locomanip.learning.ppo.learner import _collect, train
from locomanip.tasks.h1_2 import shaping as standing

SMALL = dict.fromkeys(("actor", "critic", "encoder", "estimator"), (16,))


def tiny(recipe="fame-cpu", **changes):
    changes = {"device": "cpu", "out": Path("run"), "threads": 1, **SIZE, **SMALL, **changes}
    return dataclasses.replace(RECIPES[recipe][1], **changes)


def widths(mlp):
    layers = [layer for layer in mlp if isinstance(layer, torch.nn.Linear)]
    return layers[0].in_features, *(layer.out_features for layer in layers)


def test_the_papers_recipe_has_the_papers_networks():
    config = dataclasses.replace(RECIPES["fame"][1], worlds=2)
    actor, critic = make_networks(config, make_env(config, "cpu"))
    assert widths(actor.encoder.mlp) == (21, 256, 128, 8)
    assert widths(actor.estimator.mlp) == (228, 256, 256, 35)
    assert widths(actor.mlp) == (135, 512, 256, 256, 12)
    assert widths(critic.mlp) == (87, 512, 256, 256, 1)


@pytest.mark.parametrize(
    ("recipe", "variant", "unseen"),
    [
        ("fame", "fame", None),
        ("fame-cpu", "fame", None),
        ("fame-cpu", "fame-pose", "hand_force"),
        ("fame-cpu", "raw-force", "upper_pos"),
    ],
)
def test_a_variant_exports_whole_and_sees_its_share_of_the_context(recipe, variant, unseen):
    config = tiny(recipe, variant=variant, march=1.0, missed_step=1.0, force_chance=0.5)
    train(config)
    env, algorithm = loaded(config)
    observation, policy = env.get_observations(), locomanip.load_policy("run/policy.onnx")
    action, rows = algorithm.actor(observation).detach(), observation["actor"].numpy()
    np.testing.assert_allclose(policy(rows), (0.2 * action).clip(-1, 1), atol=1e-5)
    for name in ("upper_pos", "upper_pos[-2]", "hand_force", "hand_force[-2]", "gyro[-2]"):
        changed = rows.copy()
        changed[:, env.env.layout["actor"][name]] += 1
        assert np.array_equal(policy(changed), policy(rows)) == (name.split("[")[0] == unseen)
    if config.tied:
        mirrored = {group: env.mirrored(group, values) for group, values in observation.items()}
        torch.testing.assert_close(algorithm.actor(mirrored), env.mirrored("action", action))
        torch.testing.assert_close(algorithm.critic(mirrored), algorithm.critic(observation))
    else:
        assert min(scalars("loss/symmetry")) > 0


def test_ppo_alone_moves_the_encoder_and_the_internal_model_alone_the_estimator():
    config = tiny()
    env = make_env(config, "cpu")
    algorithm = make_algorithm(config, env, None)
    actor, internal_model = algorithm.actor, algorithm.internal_model

    def moved(update):
        parts = {"encoder": actor.encoder, "estimator": actor.estimator, "head": actor.mlp}
        before = {name: next(part.parameters()).clone() for name, part in parts.items()}
        update()
        return [n for n, part in parts.items() if not next(part.parameters()).equal(before[n])]

    _collect(algorithm, env, config.horizon)
    assert moved(lambda: internal_model.update(algorithm.storage)) == ["estimator"]
    algorithm.internal_model = None
    assert moved(algorithm.update) == ["encoder", "head"]


def test_the_estimator_learns_the_velocity_and_resumes_with_its_optimiser():
    config = tiny(worlds=32, horizon=16, steps=512 * 8, estimator=(64,), estimator_epochs=4)
    train(config)
    losses = scalars("loss/velocity")
    assert losses[-1] < losses[0] / 2
    optimizer = loaded(config)[1].internal_model.optimizer
    assert {state["count"] for state in optimizer.state.values()} == {8 * 4 * 12}


def test_the_reference_can_be_fine_tuned_with_its_own_recipe():
    config = dataclasses.replace(RECIPES["fame-cpu"][1], out=Path("run"), init=STAND, **SIZE)
    train(config)
    rows = make_env(config, "cpu").get_observations()["actor"].numpy()
    ours, reference = map(locomanip.load_policy, ("run/policy.onnx", STAND))
    np.testing.assert_allclose(ours(rows), reference(rows), atol=1e-4)
    with pytest.raises(ValueError, match=r"pass --actor 256 128 .* --variant fame --encoder 64 32"):
        train(dataclasses.replace(config, out=Path("other"), variant="raw-force"))


@pytest.mark.parametrize(("height", "level"), [(2.5, 0.15), (2.3, 0.0)])
def test_the_level_rises_every_1000_steps_while_the_height_is_tracked(height, level):
    config, progress, task = RECIPES["fame"][1], Progress(steps=10**9), locomanip.task_of(STAND)
    for progress.iteration in range(1, 61):
        progress.curriculum = curriculum.start_level(config, progress)
        progress.curriculum = curriculum.earned_level(
            config, progress, task, {"reward/height": height}
        )
    assert progress.curriculum == pytest.approx(level)


def test_a_checkpoint_that_lacks_some_settings_resumes():
    train(TINY)
    saved = torch.load("run/checkpoint.pt", weights_only=True)
    for name in ("variant", "encoder", "estimator", "critic_extras", "curriculum_term"):
        del saved["progress"]["stages"][0]["settings"][name]
    torch.save(saved, "run/checkpoint.pt")
    assert len(train(TINY).stages) == 1


def test_the_g1_has_no_context_to_encode():
    with pytest.raises(ValueError, match="Pass --variant mlp"):
        train(tiny("fame", env_id=SEATED, curriculum_term=None))


def test_the_training_terms_tell_standing_from_toppling_and_stepping():
    terms = {
        "imbalance": standing.imbalance,
        "missed": standing.missed_step,
        "march": standing.marching,
    }
    env = started(STAND, randomize=False, rewards=terms)

    def values():
        env.loop.physics.forward(True)
        return [term(env.loop.state)[0] for term in terms.values()]

    assert values() == pytest.approx([0, 0, 0], abs=0.02)
    env.data.qvel[1] = 0.3  # Towards a foot.
    assert values()[1] == 0
    env.data.qvel[:2] = -0.8, 0
    # The feet slide along at 0.8 m/s, which counts as about half of a swing.
    assert values()[:2] == pytest.approx([0.8 * 0.31, 1 - 0.5 * 0.8 / 1.5], abs=0.03)
    env.data.qpos[7:13] += 0, -0.5, 0, 1.0, -0.5, 0  # The left foot is up,
    env.data.qvel[7] = 3.0  # and swings back.
    _, missed, march = values()
    assert missed < 0.25 < 0.5 <= march


def test_the_critics_true_force_is_the_load_in_a_chore():
    config = dataclasses.replace(RECIPES["fame-cpu"][1], env_id="H12Pick-v0", worlds=2)
    env = make_env(config, "cpu")
    seen, layout = env.step(torch.zeros(2, 12))[0]["critic"], env.env.layout["critic"]
    assert torch.equal(seen[:, layout["true_force"]], seen[:, layout["hand_force"]])
    with pytest.raises(ValueError, match="is for the H1-2's and the Go2's"):
        make_env(dataclasses.replace(config, env_id="G1Walk-v0", rewards=()), "cpu")

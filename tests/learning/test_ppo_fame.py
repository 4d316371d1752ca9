"""FAME's networks and curriculum."""

import numpy as np
import pytest
import torch
from helpers import PICK, STAND
from learning.tiny import SIZE, TINY, first, loaded, new, scalars, train

import locomanip
from locomanip.learning import recipes_of
from locomanip.learning.ppo import curriculum


def widths(mlp):
    layers = [layer for layer in mlp if isinstance(layer, torch.nn.Linear)]
    return layers[0].in_features, *(layer.out_features for layer in layers)


def test_the_papers_recipe_has_the_papers_networks():
    algorithm = new(recipes_of(STAND)["paper"][0].but(worlds=2), STAND).algorithm
    actor, critic = algorithm.actor, algorithm.critic
    assert widths(actor.encoder.mlp) == (21, 256, 128, 8)
    assert widths(actor.estimator.mlp) == (228, 256, 256, 35)
    assert widths(actor.mlp) == (135, 512, 256, 256, 12)
    assert widths(critic.mlp) == (87, 512, 256, 256, 1)


@pytest.mark.parametrize(
    ("recipe", "variant", "unseen"),
    [
        ("paper", "fame", None),
        ("quick", "fame", None),
        ("quick", "fame-pose", "hand_force"),
        ("quick", "raw-force", "upper_pos"),
    ],
)
def test_a_variant_exports_whole_and_sees_its_share_of_the_context(recipe, variant, unseen):
    policy = locomanip.load_policy(train(first(STAND, recipe, variant=variant), env_id=STAND))
    env, algorithm = (learner := loaded()).env, learner.algorithm
    observation = env.begin()
    action, rows = algorithm.actor(observation).detach(), observation["actor"].numpy()
    np.testing.assert_allclose(policy(rows), (0.2 * action).clip(-1, 1), atol=1e-5)
    for name in ("upper_pos", "upper_pos[-2]", "hand_force", "hand_force[-2]", "gyro[-2]"):
        changed = rows.copy()
        changed[:, env.env.layout["actor"][name]] += 1
        assert np.array_equal(policy(changed), policy(rows)) == (name.split("[")[0] == unseen)
    if recipe == "quick":
        mirrored = {group: env.mirrored(group, values) for group, values in observation.items()}
        torch.testing.assert_close(algorithm.actor(mirrored), env.mirrored("action", action))
        torch.testing.assert_close(algorithm.critic(mirrored), algorithm.critic(observation))
    else:
        assert min(scalars("loss/symmetry")) > 0


def test_ppo_alone_moves_the_encoder_and_the_internal_model_alone_the_estimator():
    algorithm = (learner := new(first(STAND), STAND)).algorithm
    actor, internal_model = algorithm.actor, algorithm.internal_model

    def moved(update):
        parts = {"encoder": actor.encoder, "estimator": actor.estimator, "head": actor.mlp}
        before = {name: next(part.parameters()).clone() for name, part in parts.items()}
        update()
        return [n for n, part in parts.items() if not next(part.parameters()).equal(before[n])]

    learner.collect()
    assert moved(lambda: internal_model.update(algorithm.storage)) == ["estimator"]
    algorithm.internal_model = None
    assert moved(algorithm.update) == ["encoder", "head"]


def test_the_estimator_learns_the_velocity_and_resumes_with_its_optimiser(no_exports):
    size = {"worlds": 32, "horizon": 16, "estimator": (64,), "estimator_epochs": 4}
    train(first(STAND, steps=512 * 8, **size), env_id=STAND)
    losses = scalars("loss/velocity")
    assert losses[-1] < losses[0] / 2
    optimizer = loaded().algorithm.internal_model.optimizer
    assert {state["count"] for state in optimizer.state.values()} == {8 * 4 * 12}


def test_the_reference_can_be_fine_tuned():
    run = train(env_id=STAND, init=STAND, steps=32, settings=SIZE)
    rows = new(TINY, STAND).env.begin()["actor"].numpy()
    ours, reference = map(locomanip.load_policy, (run, STAND))
    np.testing.assert_allclose(ours(rows), reference(rows), atol=1e-4)
    with pytest.raises(ValueError, match="the recipe needs variant=fame"):
        train(env_id=STAND, init=STAND, out="other", settings=SIZE | {"variant": "raw-force"})


@pytest.mark.parametrize(("height", "wanted"), [(2.5, 0.15), (2.3, 0.0)])
def test_the_level_rises_every_1000_steps_while_the_height_is_tracked(height, wanted):
    settings, level = recipes_of(STAND)["paper"][0].learner.curriculum, 0.0
    for start in range(0, 3000, 50):
        level = curriculum.start_level(settings, level, 99, 100)
        level = curriculum.earned_level(level, range(start, start + 50), height, weight=3.0)
    assert level == pytest.approx(wanted)


def test_the_g1_has_no_context_to_encode():
    with pytest.raises(ValueError, match="Take the variant mlp"):
        train(TINY.but(variant="fame"))


def test_the_critics_true_force_is_the_load_in_the_kitchen():
    env = new(first(PICK), PICK).env
    seen, layout = env.step(torch.zeros(4, 12))[0]["critic"], env.env.layout["critic"]
    assert torch.equal(seen[:, layout["true_force"]], seen[:, layout["hand_force"]])

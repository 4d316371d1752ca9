"""Settings, stages, their changes to the task, and the recipes that ship."""

import json
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
import torch
from helpers import CHIP, GO2, IDS, SEATED, STAGE_2, STAND, WALK
from learning.tiny import TINY, new

import locomanip
from locomanip.core import Observation
from locomanip.learning import PPO, Stage, migration, recipes_of
from locomanip.learning.changes import described, make_kwargs
from locomanip.learning.settings import LearnerSettings, Settings


@pytest.mark.parametrize("kind", LearnerSettings.__subclasses__())
def test_no_two_groups_share_a_name_and_every_setting_survives_json(kind):
    own = vars(kind()).values()
    assert sum(len(v.flat()) if isinstance(v, Settings) else 1 for v in own) == len(kind().flat())
    assert Stage.from_data(json.loads(json.dumps(Stage(kind(), 5).as_data()))) == Stage(kind(), 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"world": 4}, "PPO has no setting 'world'. It has: variant, "),
        ({"worlds": 0}, "worlds must be above zero, not 0"),
        ({"worlds": 2.5}, "worlds must be int, not 2.5"),
        ({"actor": 16}, r"actor must be tuple\[int, ...\], not 16"),
        ({"symmetry": True}, r"symmetry must be Literal\['none', "),
        ({"gamma": 1.1}, "gamma and lam must be from 0 to 1"),
        ({"worlds": 1, "horizon": 2}, "minibatches must be at most the samples"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        PPO().but(**change)


def test_a_following_stage_merges_its_changes_and_can_take_one_back():
    one = Stage(PPO(), 5, {"rewards": {"a": 1.0, "b": 2.0}}, init=WALK)
    two = one.then(7, {"rewards": {"a": ..., "c": 3.0}}, kl=0.5)
    assert two == Stage(PPO().but(kl=0.5), 7, {"rewards": {"b": 2.0, "c": 3.0}})
    assert two.continues(one)
    for other in (two.but(actor=(8,)), replace(two, restart=True), replace(two, init=WALK)):
        assert not other.continues(one)


def test_changes_reach_the_worlds_of_training_and_leave_the_task_alone():
    changes = {
        "rewards": {"failure": -7.0, "striding": 2.0, "posture": None},
        "commands": {"velocity": {"seconds": [1.0, 2.0]}},
        "events": {"chair_pose": {"distance": 0.1}, "push": {"event": {"linear": [1, 1, 0]}}},
    }
    env = new(TINY.but(changes)).env
    own, task = env.env.loop.task, locomanip.task_of(SEATED)
    assert set(own.rewards) ^ set(task.rewards) == {"failure", "striding", "posture"}
    assert [t.commands["velocity"].seconds for t in (own, task)] == [(1, 2), (3, 8)]
    assert (own.events["chair_pose"].distance, own.events["push"].event.linear) == (0.1, (1, 1, 0))
    env.env.loop.state.qpos[0, 2:7] = 2, 0, 1, 0, 0  # Upside down.
    paid = env.step(torch.zeros(4, 29))[3]["log"]["reward/failure"]
    assert paid.tolist() == pytest.approx([-7, 0, 0, 0])


def test_a_number_reweights_the_tasks_own_term_where_a_shaping_term_has_its_name():
    shaped = "G1WalkShaped-v0"
    env = gym.make_vec(shaped, 1, **make_kwargs(shaped, {"rewards": {"close_tracking": 9.0}}))
    own = locomanip.task_of(shaped).rewards["close_tracking"]
    assert env.loop.task.rewards["close_tracking"] == own._replace(weight=9.0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"commands": {"speed": {"seconds": (1, 2)}}}, r"commands\['speed'\], which the task does"),
        ({"commands": {"velocity": {"second": 1}}}, "has no field 'second'. It has: speed, "),
        ({"rewards": {"strider": 1.0}}, "no term 'strider'"),
    ],
)
def test_a_change_that_does_not_fit_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        new(TINY.but(changes))


@pytest.mark.parametrize("env_id", IDS)
def test_every_shipped_stage_is_plain_data_and_fits_its_task(env_id):
    stages = [stage for recipe in recipes_of(env_id).values() for stage in recipe]
    assert not any(Stage.from_data(stage.as_data()).lacks_code for stage in stages)
    for stage in {repr((own.env_id, own.changes)): own for own in stages}.values():
        name = stage.env_id or env_id
        env = gym.make_vec(gym.spec(name), 1, **make_kwargs(name, described(stage.changes)))
        env.reset(seed=0)
        assert np.isfinite(env.step(np.zeros(env.action_space.shape))[1]).all()


@pytest.mark.parametrize("env_id", [SEATED, WALK, STAND, GO2, STAGE_2])
def test_the_reference_recipe_ends_as_the_shipped_policys_training_did(env_id):
    theirs = migration.last_ppo_stage(locomanip.load_policy(env_id).metadata["training"], env_id)
    ours = [own for own in recipes_of(env_id)["reference"] if isinstance(own.learner, PPO)][-1]
    assert json.loads(json.dumps(described(theirs.changes)), parse_float=rounded) == json.loads(
        json.dumps(described(ours.changes)), parse_float=rounded
    )
    assert (ours.learner.networks, ours.learner.rollouts) == (
        theirs.learner.networks,
        theirs.learner.rollouts,
    )


@pytest.mark.parametrize("env_id", [WALK, *(env_id for env_id in IDS if "Shaped" in env_id)])
def test_a_reference_comes_from_its_whole_recipe(env_id):
    training, recipe = locomanip.load_policy(env_id).metadata["training"], recipes_of(env_id)
    ran = [Stage.from_data(own).as_data() for own in training["stages"]]
    assert ran == [own.as_data() for own in recipe["reference"]]
    assert training["steps"] >= sum(own["steps"] for own in ran)
    assert (training["seed"], training["parent"]) == (0, None)


def rounded(text):
    return round(float(text), 12)


def test_a_variant_gets_the_generic_recipes_that_fit_it():
    lopsided = {**locomanip.task_of(WALK).observations, "own": Observation(lambda s: s.steps * 1.0)}
    for name, task in {
        "Walk-v0": locomanip.task_of(WALK),
        "Lopsided-v0": replace(locomanip.task_of(WALK), observations=lopsided),
        "Chip-v0": locomanip.task_of(CHIP),
    }.items():
        locomanip.register(name, task, max_episode_steps=9)
    walk, other, chip = (recipes_of(f"{n}-v0")["quick"][0] for n in ("Walk", "Lopsided", "Chip"))
    assert (walk.learner.tied, other.learner.tied, chip.learner.NAME) == (True, False, "diffusion")

"""A resumed run uses or refuses each changed option, and fine-tuning keeps a policy's rewards."""

import shutil
from dataclasses import fields, replace
from pathlib import Path

import gymnasium as gym
import pytest
import torch
import tyro
from examples.ppo import checkpoint
from examples.ppo.env import make_env
from examples.ppo.inheriting import as_typed, inherit_rewards
from examples.ppo.recipes import RECIPES
from helpers import GO2, SEATED, STAND, WALK
from learning import test_diffusion, test_model_based
from learning.test_diffusion import dataset  # noqa: F401
from learning.test_ppo import TINY
from learning.test_ppo_fame import tiny
from locomanip.learning.export import network_settings

import locomanip
from locomanip.learning.diffusion import learner as diffusion
from locomanip.learning.model_based import learner as model_based
from locomanip.learning.model_based.settings import Config as ModelBased
from locomanip.learning.model_based.settings import Costs
from locomanip.learning.ppo import learner as ppo
from locomanip.learning.ppo.algorithm import make_algorithm
from locomanip.learning.ppo.settings import Config

LOCAL = {"out", "threads", "save_seconds", "unset", "device"}
"""These say where and how a run goes, and are not read from a checkpoint."""
FIRST = {"steps": 32, "worlds": 4, "horizon": 8, "epochs": 2, "minibatches": 2}
G1 = replace(TINY, env_id=WALK, curriculum_share=9.0, **FIRST)
PPO_CASES = {
    "G1": (
        replace(G1, command_seconds=(0.04, 0.04)),
        {
            "seed": 1, "symmetry": False, "foot_slip": True, "curriculum": False,
            "curriculum_share": 0.1, "rewards": (("linear_tracking", 9.0),),
            "command_seconds": (5.0, 5.0), "standing": 1.0, "episode_steps": 2,
            "worlds": 6, "horizon": 4, "epochs": 1, "minibatches": 1,
            "learning_rate": 1e-5, "kl": 1e-9, "gamma": 0.5, "lam": 0.5, "cut_at_commands": True,
            "clip": 1e-4, "entropy": 1.0, "anneal": 50.0, "mirror_loss": 9.0, "steps": 128,
            "mirror_critic": True,
        },
        {
            "env_id": SEATED, "variant": "pooled", "actor": (8,), "critic": (8,), "encoder": (8,),
            "estimator": (8,), "activation": "swish", "action_scale": 0.5, "optimizer": "soap",
            "tied": True, "init": WALK, "critic_extras": True, "std": 0.5, "new_std": True,
            "std_by_joint": (("knee", 0.1),), "critic_warmup": 9, "frozen": "legs",
            "low_drills": 0.5, "force_chance": 0.5, "shove_scale": 2.0, "estimator_epochs": 2,
            "estimator_minibatches": 2,
        },
    ),
    "seated": (replace(G1, env_id=SEATED, curriculum=False), {"start_spread": 3.0}, {}),
    "H1-2": (
        tiny(give_up=0.02, clip=1e-3, **FIRST),
        {
            "failure_cost": 50.0, "force_chance": 1.0, "shove_scale": 3.0, "hand_drift": 9.0,
            "foot_drift": 90.0, "imbalance": 1.0, "missed_step": 9.0, "march": 9.0, "give_up": 9.0,
            "estimator_epochs": 2, "estimator_minibatches": 2, "clip_value": False,
        },
        {
            "symmetry": False, "curriculum": True, "curriculum_share": 0.5, "standing": 0.5,
            "curriculum_term": "height", "start_spread": 2.0, "mirror_loss": 2.0,
            "mirror_critic": True, "cut_at_commands": True, "foot_slip": True,
        },
    ),
    "Go2": (tiny("go2-cpu", **FIRST), {"low_drills": 1.0, "curriculum_term": None}, {}),
    "stage 2": (
        replace(RECIPES["go2-touch-cpu"][1], out=Path("run"), critic_warmup=1, **FIRST),
        {"frozen": "legs", "critic_warmup": 9},
        {"critic_warmup": 0},
    ),
}  # fmt: skip
"""A run, the changes that it must use, and those that it must refuse."""
MODEL_BASED_CASE = (
    replace(test_model_based.TINY, steps=120),
    {
        "seed": 1, "steps": 192, "bfloat16": True, "horizon": 2, "exploration": (0.3, 0.4),
        "command_seconds": (0.02, 0.02), "warmup": 999, "model_updates": 2, "model_batch": 64,
        "window": 2, "model_rate": 1e-4, "actor_start": 100, "actor_updates": 2, "actor_batch": 8,
        "actor_rate": 1e-3, "anneal": 1.0, "imagined_steps": 5, "taught_steps": 2, "outlier": 0.5,
        "gamma": 0.5, "new_commands": 1.0, "costs": Costs(bounce=400.0),
    },
    {
        "init": f"{locomanip.load_policy(SEATED).path}", "width": 16, "blocks": 2, "capacity": 999,
        "worlds": 4, "warmup": 64, "actor_start": 32,
    },
)  # fmt: skip


def weights(folder, part):
    saved = torch.load(Path(folder, "checkpoint.pt"), weights_only=True)
    return torch.cat([own.flatten() for name in part for own in saved[name].values()])


def check_changes(train, config, used, refused, parts, more_steps):
    train(config)

    def resume(**changes):
        shutil.rmtree("resumed", ignore_errors=True)
        shutil.copytree(config.out, "resumed")
        changes = {"steps": config.steps + more_steps, "out": Path("resumed"), **changes}
        return train(replace(config, **changes)), replace(config, **changes)

    resume()
    plain = weights("resumed", parts)
    resume()
    assert torch.equal(plain, weights("resumed", parts))
    ignored = []
    for name, value in used.items():
        progress, changed = resume(**{name: value})
        assert progress.stages[-1] == {
            "from_step": config.steps,
            "settings": checkpoint.settings_of(changed),
        }
        ignored += [name] * torch.equal(plain, weights("resumed", parts))
    assert not ignored
    for name, value in refused.items():
        with pytest.raises(ValueError, match=name.replace("_", ".")):
            resume(**{name: value})


@pytest.fixture
def no_exports(monkeypatch):
    for trainer in (ppo, model_based):
        monkeypatch.setattr(trainer, "export_policy", lambda *_: None)


def test_every_option_has_a_case():
    tried = {name for _, used, refused in PPO_CASES.values() for name in used | refused}
    assert tried == {own.name for own in fields(Config)} - LOCAL
    tried = {"env_id", *MODEL_BASED_CASE[1], *MODEL_BASED_CASE[2]}  # It takes only one id.
    assert tried == {own.name for own in fields(ModelBased)} - LOCAL


@pytest.mark.parametrize("case", PPO_CASES)
def test_ppo_uses_or_refuses_each_change(case, no_exports):
    check_changes(ppo.train, *PPO_CASES[case], ("actor_state_dict", "critic_state_dict"), 32)


def test_the_model_based_trainer_uses_or_refuses_each_change(no_exports):
    check_changes(model_based.train, *MODEL_BASED_CASE, ("actor", "dynamics"), 24)


def test_a_new_learning_rate_reaches_every_optimiser_and_an_old_one_keeps_adapting(no_exports):
    def rates():
        saved = torch.load("run/checkpoint.pt", weights_only=True)
        actor, critic = saved["optimizer_state_dict"]["param_groups"]
        return actor["lr"], critic["fixed_lr"], saved["internal_model"][1]["param_groups"][0]["lr"]

    config = tiny(kl=1e6, **FIRST)  # So the adaptive rate can only rise.
    ppo.train(replace(config, learning_rate=1e-4))
    factor = rates()[0] / 1e-4
    ppo.train(replace(config, learning_rate=1e-4, steps=64))
    assert rates()[0] > 2 * factor * 1e-4
    ppo.train(replace(config, learning_rate=2e-5, steps=96))
    assert rates()[0] <= 2e-5 * 1.5**4 * 1.001
    assert rates()[1:] == (2e-5, 2e-5)


def test_a_finished_run_refuses_a_change_and_exports_only_what_is_missing():
    ppo.train(G1)
    before = {path: path.stat().st_mtime_ns for path in Path("run").glob("[!.]*")}
    for change in ({"seed": 1}, {"learning_rate": 0.1}, {"steps": 8}):
        with pytest.raises(ValueError, match=rf"{next(iter(change))}=.*done its 32 steps"):
            ppo.train(replace(G1, **change))
    assert len(ppo.train(G1).stages) == 1
    assert before == {path: path.stat().st_mtime_ns for path in Path("run").glob("[!.]*")}
    G1.policy_path.write_bytes(G1.policy_path.read_bytes()[:999])
    ppo.train(G1)
    assert locomanip.load_policy(G1.policy_path).metadata["training"]["steps"] == 32


def test_the_diffusion_trainer_refuses_every_change_but_more_steps(dataset, monkeypatch):  # noqa: F811
    monkeypatch.setattr(diffusion, "to_onnx", lambda *_: None)
    monkeypatch.setattr(diffusion, "save_policy", lambda *args: trainings.append(args[3]))
    trainings = []
    folder = str(dataset.storage.data_path)
    diffusion.train(config := replace(test_diffusion.TINY, dataset=folder, out=Path("run")))
    stored = trainings[0]["settings"]
    for name in {own.name for own in fields(config)} - LOCAL - {"steps"}:
        with pytest.raises(ValueError, match=f"holds a run with {name}="):
            diffusion._resume(Path("run"), {}, stored | {name: "another"})
    for change in ({"seed": 1, "steps": 9}, {"learning_rate": 0.1}, {"steps": 2}):
        with pytest.raises(ValueError, match="holds a run"):
            diffusion.train(replace(config, **change))
    diffusion.train(replace(config, steps=6))
    assert trainings[1]["earlier_budgets"] == [{"until_step": 4, "steps": 4}]


def typed(line):
    args = line.split()
    return inherit_rewards(as_typed(tyro.extras.overridable_config_cli(RECIPES, args=args), args))


@pytest.mark.parametrize(
    ("recipe", "env_id"), [("cpu", SEATED), ("paper", WALK), ("fame-cpu", STAND), ("go2-cpu", GO2)]
)
def test_fine_tuning_keeps_the_rewards_of_the_policy(recipe, env_id, capsys):
    ours = checkpoint.settings_of(typed(f"{recipe} --env-id {env_id} --init {env_id}"))
    theirs = network_settings(locomanip.load_policy(env_id))
    assert all(ours[name] == theirs[name] for name in Config.REWARDING)
    assert ours["failure_cost"] != RECIPES[recipe][1].failure_cost
    assert f"--failure-cost {ours['failure_cost']}" in capsys.readouterr().out


def test_a_reward_that_is_set_holds_even_at_the_recipes_value(capsys):
    config = typed(f"cpu --init {SEATED} --failure-cost 5")
    assert (config.failure_cost, dict(config.rewards)["torso_upright"]) == (5, 5)
    assert "changed: --failure-cost 5.0, in place of 15.0" in capsys.readouterr().out
    for name in ("go2-touch-cpu", "go2-reflex-cpu"):
        assert typed(name) == RECIPES[name][1]
    assert typed("cpu") == RECIPES["cpu"][1]


def test_a_fine_tuning_trains_with_those_rewards_and_resumes_with_its_own(no_exports, monkeypatch):
    tasks, collect = [], ppo._collect
    monkeypatch.setattr(
        ppo, "_collect", lambda *args: tasks.append(args[1].env.loop.task) or collect(*args)
    )
    config = replace(RECIPES["cpu"][1], init=SEATED, out=Path("run"), **FIRST)
    ppo.train(replace(config, failure_cost=3.0))
    ppo.train(replace(config, steps=64))
    weights = [(t.rewards["failure"].weight, t.rewards["torso_upright"].weight) for t in tasks]
    assert weights == [(-3, 5)] * 2
    with pytest.raises(ValueError, match=f"is a policy for {STAND}"):
        ppo.train(replace(config, init=STAND, out=Path("other")))


def test_the_model_based_trainer_keeps_the_costs_of_its_own_policies():
    model_based.train(replace(test_model_based.TINY, steps=24, costs=Costs(bounce=9.0, lift=1.0)))
    args = ["--init", "run/policy.onnx", "--costs.lift", "6000", "--costs.sliding", "2"]
    config = inherit_rewards(as_typed(tyro.cli(ModelBased, args=args), args))
    assert config.costs == Costs(bounce=9.0, sliding=2.0)


def test_terms_are_found_by_their_type_whatever_their_names(monkeypatch):
    def renamed(terms):
        names = {"command": "goal", "foot_slip": "skid"}
        return {names.get(name, name): term for name, term in terms.items()}

    task = locomanip.task_of(WALK)
    groups = "observations", "critic_observations", "rewards"
    own = replace(task, **{group: renamed(getattr(task, group)) for group in groups})
    monkeypatch.setitem(gym.registry, "Renamed-v0", None)
    del gym.registry["Renamed-v0"]
    locomanip.register("Renamed-v0", own, max_episode_steps=100)
    config = replace(G1, env_id="Renamed-v0", cut_at_commands=True)
    env = make_env(config, "cpu")
    assert set(own.rewards) - set(env.env.loop.task.rewards) == {"skid"}
    assert make_algorithm(config, env, None).command == env.env.layout["critic"]["goal"]

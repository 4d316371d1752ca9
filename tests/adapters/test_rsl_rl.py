"""rsl_rl's own runner."""

import torch
from helpers import SEATED
from rsl_rl.runners import OnPolicyRunner

from locomanip.adapters.rsl_rl import RslRlVecEnv, augment_with_mirror


def test_rsl_rls_own_runner_learns_through_the_adapter():
    model = {"class_name": "MLPModel", "hidden_dims": [8]}
    symmetry = {"data_augmentation_func": augment_with_mirror, "use_data_augmentation": True}
    settings = {
        "num_steps_per_env": 4,
        "save_interval": 100,
        "obs_groups": {"actor": ["actor"], "critic": ["critic"]},
        "algorithm": {"class_name": "PPO", "symmetry_cfg": symmetry, "rnd_cfg": None},
        "actor": model | {"distribution_cfg": {"class_name": "GaussianDistribution"}},
        "critic": model,
    }
    env = RslRlVecEnv(SEATED, 4, seed=0, action_scale=0.25)
    runner = OnPolicyRunner(env, settings, log_dir="run")
    before = runner.alg.actor.mlp[0].weight.clone()
    runner.learn(2, init_at_random_ep_len=True)
    assert not torch.equal(runner.alg.actor.mlp[0].weight, before)
    assert env.episode_length_buf.max() > 8

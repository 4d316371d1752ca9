"""rsl_rl's SAC through the adapter, scored beside the reference: `python -m examples.sac`."""

import time
from typing import Any

import numpy as np
import torch
import tyro
from rsl_rl.runners import OffPolicyRunner

import locomanip
from locomanip.adapters.rsl_rl import RslRlVecEnv, augment_with_mirror

SCALE = 0.4
"""Of actions. SAC starts by trying its whole range, and the env's whole range fells a robot."""
PRINT_SECONDS = 10.0


class _Printer:
    """rsl_rl's runner prints only when it also keeps a folder of logs."""

    def __init__(self, worlds: int, steps: int) -> None:
        self._worlds, self._steps, self._due = worlds, steps, 0.0

    def __call__(self, _: Any, iteration: int, losses: dict[str, float], __: Any) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + PRINT_SECONDS
            done = f"{(iteration + 1) * self._worlds:>9,} of {self._steps:,} steps"
            print(
                done, *(f"{name} {loss:.3f}" for name, loss in losses.items()), sep="  ", flush=True
            )


def main(
    env_id: str = "G1Seated-v0",
    steps: int = 3_000_000,
    worlds: int = 256,
    device: str = "cpu",
    threads: int | None = None,
    episodes: int = 100,
    seed: int = 0,
) -> Any:
    """Train for `steps`, and evaluate over `episodes`."""
    torch.manual_seed(seed)
    env = RslRlVecEnv(
        env_id, worlds, seed=seed * worlds, action_scale=SCALE, device=device, num_threads=threads
    )
    network = {"hidden_dims": (256, 128), "activation": "swish", "obs_normalization": True}
    noise = {"class_name": "SquashedGaussianDistribution", "init_std": 0.3}
    settings = {
        "num_steps_per_env": 1,
        "save_interval": steps,
        "obs_groups": {"actor": ["actor"], "critic": ["critic"]},
        "actor": {"class_name": "MLPModel", "distribution_cfg": noise, **network},
        "critic": {"class_name": "QMLPModel", **network},
        "algorithm": {
            "class_name": "SAC",
            "num_updates": 2,
            "batch_size": 2 * worlds,
            "num_warmup_transitions": min(20_000, steps // 2),
            "replay_buffer_capacity": min(steps, 1_000_000),
            "symmetry_cfg": {
                "data_augmentation_func": augment_with_mirror,
                "use_data_augmentation": True,
            },
        },
    }
    runner = OffPolicyRunner(env, settings, device=device)
    runner.iteration_callbacks.append(_Printer(worlds, steps))
    runner.learn(steps // worlds, init_at_random_ep_len=True)
    actor = runner.get_inference_policy("cpu")

    @torch.no_grad()
    def policy(observations: np.ndarray) -> np.ndarray:
        return SCALE * actor({"actor": torch.as_tensor(observations)}).numpy()

    options = {"num_threads": threads}
    report = locomanip.evaluate(env_id, policy, episodes=episodes, seed=seed, env_kwargs=options)
    print(report)
    return report


if __name__ == "__main__":
    tyro.cli(main)

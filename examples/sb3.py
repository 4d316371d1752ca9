"""Train with Stable-Baselines3, export the policy and score it: `python -m examples.sb3`."""

import csv
from pathlib import Path

import torch
import tyro
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.logger import configure
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import locomanip
from locomanip.adapters.sb3 import AsymmetricPolicy, Sb3VecEnv, export
from locomanip.cli.errors import reporting_errors

HORIZON = 24
CURVES = {"rollout/ep_rew_mean": "return", "rollout/ep_len_mean": "episode length, steps"}


def main(
    env_id: str = "G1Walk-v0",
    steps: int = 5_000_000,
    worlds: int = 256,
    episodes: int = 100,
    seed: int = 0,
    out: Path = Path("runs/sb3"),
) -> None:
    """Writes policy.onnx, progress.csv and curve.png into `out`, which must be new."""
    if out.exists():
        raise FileExistsError(f"{out} exists. Choose another --out.")
    envs = Sb3VecEnv(env_id, worlds, privileged=True, flat=True)
    model = PPO(
        AsymmetricPolicy,
        VecNormalize(VecMonitor(envs), gamma=0.97),
        learning_rate=LinearSchedule(3e-4, 3e-5, 1.0),
        n_steps=HORIZON,
        batch_size=HORIZON * worlds // 4,
        n_epochs=4,
        gamma=0.97,
        gae_lambda=0.9,
        max_grad_norm=1.0,
        ent_coef=0.01,
        # SB3's noise of 1 would span all that the motors can do.
        policy_kwargs={
            "log_std_init": -2.3,
            "net_arch": [256, 128],
            "activation_fn": torch.nn.SiLU,
        },
        seed=seed,
        device="cpu",
    )
    model.set_logger(configure(str(out), ["stdout", "csv"]))
    model.learn(steps, log_interval=max(steps // (100 * HORIZON * worlds), 1))
    export(model, out / "policy.onnx", envs)
    plot(out / "progress.csv", out / "curve.png")
    print(locomanip.evaluate(env_id, out / "policy.onnx", episodes=episodes))


def plot(log: Path, picture: Path) -> None:
    """The means of the last 100 episodes, as training went on."""
    rows = list(csv.DictReader(log.read_text().splitlines()))
    steps, figure = [int(row["time/total_timesteps"]) / 1e6 for row in rows], Figure((8, 2.8))
    for axes, (key, label) in zip(figure.subplots(1, 2), CURVES.items(), strict=True):
        axes.plot(steps, [float(row.get(key) or "nan") for row in rows])
        axes.set(xlabel="steps, millions", ylabel=label)
    figure.tight_layout()
    figure.savefig(picture)


if __name__ == "__main__":
    with reporting_errors("sb3"):
        tyro.cli(main)

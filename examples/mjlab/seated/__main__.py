"""`python -m seated track POLICY` and `python -m seated bench`. Each ends with a line of JSON."""

import json
import time
from pathlib import Path

import onnxruntime
import torch
import tyro
from mjlab.envs import ManagerBasedRlEnv

from seated.task import env_cfg


def make(worlds: int, device: str, *, play: bool, seed: int = 0) -> ManagerBasedRlEnv:
    """The env, before its first reset."""
    cfg = env_cfg(play=play)
    cfg.scene.num_envs, cfg.seed = worlds, seed
    return ManagerBasedRlEnv(cfg, device)


def track(policy: Path, /, episodes: int = 64, device: str = "cpu", seed: int = 0) -> None:
    """Score a policy of locomanip's as its random-command protocol does, with standard errors."""
    session = onnxruntime.InferenceSession(policy)
    env = make(episodes, device, play=True, seed=seed)
    observation, robot = env.reset()[0], env.scene["robot"].data
    squares, steps = torch.zeros(episodes, 3, device=device), torch.zeros(episodes, device=device)
    running = torch.ones(episodes, dtype=torch.bool, device=device)
    for _ in range(env.max_episode_length - 1):  # mjlab resets before the last step can be read.
        command = env.command_manager.get_command("twist").clone()
        rows = {session.get_inputs()[0].name: observation["actor"].cpu().numpy()}
        action = torch.as_tensor(session.run(None, rows)[0], device=device)
        observation, _, fell, *_ = env.step(action.clip(-1, 1))
        running &= ~fell
        velocity = torch.cat(
            (robot.root_link_lin_vel_b[:, :2], robot.root_link_ang_vel_b[:, 2:]), 1
        )
        squares += (velocity - command).square() * running[:, None]
        steps += running
    errors = (squares / steps[:, None]).sqrt().T
    scores = dict(zip(("rmse_vx", "rmse_vy", "rmse_yaw"), errors, strict=True))
    scores["survival"] = running.float()
    print(
        json.dumps(
            {n: [v.mean().item(), v.std().item() / episodes**0.5] for n, v in scores.items()}
        )
    )


def bench(worlds: int = 256, device: str = "cpu", seconds: float = 30.0) -> None:
    """Steps per second in training conditions, under actions that are uniform in ±0.25."""
    env = make(worlds, device, play=False)
    times: list[float] = []
    env.reset()
    while len(times) < 10 or sum(times[5:]) < seconds:
        action = torch.rand(env.action_space.shape, device=device) / 2 - 0.25
        start = time.perf_counter()
        env.step(action)[1].sum().item()  # Reading a result waits for the device.
        times.append(time.perf_counter() - start)
    print(json.dumps({"steps_per_second": worlds * len(times[5:]) / sum(times[5:])}))


if __name__ == "__main__":
    tyro.extras.subcommand_cli_from_dict({"track": track, "bench": bench})

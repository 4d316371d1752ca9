"""A whole PPO on `gym.make_vec`, scored beside the reference: `python -m examples.own_loop`."""

from typing import Any

import gymnasium as gym
import numpy as np
import torch
import tyro
from torch import nn

import locomanip

HORIZON, EPOCHS, MINIBATCHES, GAMMA, LAMBDA, CLIP = 24, 4, 4, 0.97, 0.9, 0.2
SCALE = 0.25
"""Of actions. A new policy has to start gently, or it only learns that falling ends its costs."""


def network(samples: torch.Tensor, outputs: int) -> nn.Module:
    """Its first layer scales each input as `samples` vary, so it takes raw observations."""
    scaler = nn.BatchNorm1d(samples.shape[1], eps=0.01, momentum=1.0, affine=False)
    scaler(samples)
    layers = nn.Linear(samples.shape[1], 256), nn.SiLU(), nn.Linear(256, 128), nn.SiLU()
    return nn.Sequential(scaler, *layers, nn.Linear(128, outputs)).eval()


def main(
    env_id: str = "G1Walk-v0", steps: int = 3_000_000, worlds: int = 256, episodes: int = 100
) -> Any:
    """Train for `steps`, and evaluate over `episodes`."""
    torch.manual_seed(0)
    envs: Any = gym.make_vec(env_id, worlds, privileged=True, flat=True, autoreset_mode="disabled")
    seen, size = envs.reset(seed=0)[0], envs.single_action_space.shape[0]
    flailing = [envs.step(SCALE * envs.action_space.sample())[0] for _ in range(HORIZON)]
    actor, critic = (
        network(torch.as_tensor(np.concatenate([own[group] for own in flailing])), outputs)
        for group, outputs in (("actor", size), ("critic", 1))
    )
    log_std = nn.Parameter(torch.full((size,), -0.9))
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters(), log_std], 1e-3)

    seen, rounds = envs.reset()[0], max(steps // (HORIZON * worlds), 1)
    for number in range(rounds):
        rows = []
        with torch.no_grad():
            for _ in range(HORIZON):
                own, privileged = torch.as_tensor(seen["actor"]), torch.as_tensor(seen["critic"])
                chances = torch.distributions.Normal(actor(own), log_std.exp())
                action = chances.sample()
                last, reward, terminated, truncated, _ = envs.step(SCALE * action.numpy())
                # A time-out is no failure: it is worth what its last observation is.
                later = critic(torch.as_tensor(last["critic"]))[:, 0] * torch.as_tensor(~terminated)
                target = torch.as_tensor(reward).float() + GAMMA * later
                ended = terminated | truncated
                seen = envs.reset(options={"reset_mask": ended})[0]
                chance = chances.log_prob(action).sum(1)
                rows.append((own, privileged, action, chance, target, torch.as_tensor(ended)))
            own, privileged, action, chance, target, ended = map(
                torch.stack, zip(*rows, strict=True)
            )
            value = critic(privileged.flatten(0, 1)).view_as(target)
            advantage = target - value
            for t in reversed(range(HORIZON - 1)):
                advantage[t] += GAMMA * LAMBDA * advantage[t + 1] * ~ended[t]
        scaled = (advantage - advantage.mean()) / advantage.std()
        batch = [
            v.flatten(0, 1) for v in (own, privileged, action, chance, value + advantage, scaled)
        ]

        optimizer.param_groups[0]["lr"] = 1e-3 * (1 - number / rounds)
        for _ in range(EPOCHS):
            for picked in torch.randperm(HORIZON * worlds).chunk(MINIBATCHES):
                own, privileged, action, chance, returns, scaled = (v[picked] for v in batch)
                chances = torch.distributions.Normal(actor(own), log_std.exp())
                ratio = (chances.log_prob(action).sum(1) - chance).exp()
                gain = torch.min(ratio * scaled, ratio.clip(1 - CLIP, 1 + CLIP) * scaled)
                optimizer.zero_grad()
                ((critic(privileged)[:, 0] - returns).square() - gain).mean().backward()
                optimizer.step()
        if number % 20 == 0:
            print(
                f"{number * HORIZON * worlds:>10,} steps  mean value {value.mean():.3f}", flush=True
            )

    @torch.no_grad()
    def policy(observations: np.ndarray) -> np.ndarray:
        return SCALE * actor(torch.as_tensor(observations)).numpy()

    return locomanip.evaluate(env_id, policy, episodes=episodes, env_kwargs={"flat": True})


if __name__ == "__main__":
    print(tyro.cli(main))

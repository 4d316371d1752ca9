"""The protocol of the tasks of manipulation by touch: how often they succeed, and why not."""

from collections import Counter
from typing import Any

import gymnasium as gym
import numpy as np

from locomanip.core.random import first_seed
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rolling import CPU_WORLDS, play_seeds
from locomanip.evaluation.rollouts import BATCH, Trial
from locomanip.progress import progress_bar
from locomanip.tables import markdown_table

PAPER = {
    "Go2Reorient-v0": (0.35, 0.95, 1.0, 1.0),
    "Go2Reorient-v1": (0.35, 0.95, 1.0, 1.0),
    "Go2Insert-v0": (0.15, 0.7, 0.7, 0.85),
    "Go2Insert-v1": (0.15, 0.7, 0.7, 0.85),
    "Go2ReorientInsert-v0": (0.05, 0.55, 0.6, 0.8),
    "Go2ReorientInsert-v1": (0.05, 0.55, 0.6, 0.8),
    "Go2Valve-v0": (0.35, 0.8, 0.8, 0.85),
    "Go2Chip-v0": (0.2, 1.0, 1.0, 1.0),
}
"""P1 to P4, each over 20 rollouts on hardware. It does not score the fruit."""


def success(trial: Trial, episodes: int = 100) -> dict[str, Any]:
    """Each episode runs until it succeeds, fails or is out of time."""
    most = CPU_WORLDS if trial.env_kwargs.get("device", "cpu") == "cpu" else BATCH
    worlds = 1 if trial.agent.one_world_only else min(episodes, most)
    env = gym.make_vec(trial.env_id, worlds, autoreset_mode="disabled", **trial.env_kwargs)
    first = first_seed("evaluate", trial.seed)
    seeds, played = iter(range(first, first + episodes)), []
    with progress_bar(f"Evaluating {trial.env_id}", episodes) as advance:
        for episode in play_seeds(env, trial.agent, lambda: next(seeds, None)):
            played.append(episode)
            advance(1)
    env.close()
    estimates = {"success": Estimate.of_share(np.array([not own.failure for own in played]))}
    if seconds := sorted(own.seconds for own in played if not own.failure):
        estimates["seconds"] = Estimate.of_mean(np.array(seconds))
    reasons = Counter(sorted(own.failure for own in played if own.failure))
    rows = [{"failure": reason, "episodes": count} for reason, count in reasons.most_common()]
    return {
        "episodes": episodes,
        "estimates": estimates,
        "paper": {"success": PAPER[trial.env_id][-1]} if trial.env_id in PAPER else {},
        "rows": rows,
        "details": markdown_table(rows) if rows else "",
    }

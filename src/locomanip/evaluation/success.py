"""The protocol of a task that can succeed: how often it does, and why not."""

from collections import Counter
from typing import Any

import numpy as np

from locomanip.core.progress import progress_bar
from locomanip.core.random import first_seed
from locomanip.core.tables import markdown_table
from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rolling import CPU_WORLDS, play_seeds
from locomanip.evaluation.rollouts import BATCH, Trial


def success(trial: Trial, episodes: int = 100) -> dict[str, Any]:
    """Each episode runs until it succeeds, fails or is out of time."""
    most = CPU_WORLDS if trial.env_kwargs.get("device", "cpu") == "cpu" else BATCH
    worlds = 1 if trial.agent.one_world_only else min(episodes, most)
    env = trial.make(worlds, autoreset_mode="disabled")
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
        "rows": rows,
        "details": markdown_table(rows) if rows else "",
    }

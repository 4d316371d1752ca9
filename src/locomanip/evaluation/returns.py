"""The protocol of every task: what its episodes earn, as `gym.make_vec` plays them."""

from typing import Any

from locomanip.evaluation.report import Estimate
from locomanip.evaluation.rollouts import Trial


def returns(trial: Trial, episodes: int = 100) -> dict[str, Any]:
    """With the task's own rewards, noise and randomisation. A time-out is no failure."""
    played = trial.run(episodes, {})
    estimates = {name: Estimate.of_mean(played[name]) for name in ("return", "length")}
    estimates["failure_rate"] = Estimate.of_share(~played["survived"])
    return {"episodes": episodes, "estimates": estimates}

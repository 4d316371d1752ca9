"""A diffusion planner with touch and one without: `python -m examples.train_planner`.

Both learn from the same demonstrations. Run it again to resume.
"""

from pathlib import Path

import tyro

import locomanip
from locomanip.demonstrations import record
from locomanip.learning import Stage
from locomanip.learning.generic import SMALL_PLANNER


def main(
    env_id: str = "Go2Chip-v0",
    demonstrations: int = 100,
    steps: int = 2000,
    episodes: int = 100,
    out: Path = Path("runs/own_planner"),
) -> None:
    """Record the scripted expert, train P1 and P4 on that, and score each."""
    dataset = out / env_id / f"{demonstrations}-demonstrations"
    if not dataset.exists():
        record(env_id, episodes=demonstrations, folder=dataset)

    for variant in ("P1", "P4"):
        recipe = (Stage(SMALL_PLANNER.but(dataset=dataset, variant=variant), steps),)
        locomanip.train(env_id, recipe, out=out / env_id / variant, episodes=episodes)


if __name__ == "__main__":
    tyro.cli(main)

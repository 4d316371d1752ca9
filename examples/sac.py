"""SAC from rsl_rl, scored beside the reference: `python -m examples.sac`. It keeps no files."""

import tempfile

import tyro

import locomanip
from locomanip.evaluation import Report


def main(
    env_id: str = "G1Seated-v0",
    steps: int = 3_000_000,
    worlds: int = 256,
    device: str = "cpu",
    threads: int | None = None,
    episodes: int = 100,
    seed: int = 0,
) -> Report | None:
    """Train for `steps`, and evaluate over `episodes`."""
    settings = {"worlds": worlds, "batch": 2 * worlds, "warmup": min(20_000, steps // 2 + 1)}
    with tempfile.TemporaryDirectory() as out:
        return locomanip.train(
            env_id,
            "sac",
            seed=seed,
            steps=steps,
            out=out,
            device=device,
            threads=threads,
            settings=settings,
            episodes=episodes,
        ).report


if __name__ == "__main__":
    tyro.cli(main)

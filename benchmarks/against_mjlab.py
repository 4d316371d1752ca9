"""`G1Seated-v0` beside its twin in mjlab, on the same scene and solver settings.

Usage: `make test-mjlab`, then `python benchmarks/against_mjlab.py [--device cuda --worlds 4096]`.
"""

import json
import subprocess
from pathlib import Path

import gymnasium as gym
import tyro

from locomanip.cli.bench import compare
from locomanip.core.tables import markdown_table

PYTHON = Path(__file__).parents[1] / "examples/mjlab/.venv/bin/python"


def main(device: str = "cpu", worlds: tuple[int, ...] = (16, 256), seconds: float = 20.0) -> None:
    """Both have noise, pushes, random models, resets and the critic's observation."""
    rows = []
    for count in worlds:
        command = f"-m seated bench --worlds {count} --device {device} --seconds {seconds}"
        output = subprocess.check_output([PYTHON, *command.split()], text=True)
        theirs = json.loads(output.splitlines()[-1])["steps_per_second"]
        envs = gym.make_vec("G1Seated-v0", count, device=device, privileged=True)
        ours = compare(envs, None, seconds)["steps_per_second"]
        rows.append(
            {"worlds": count, "locomanip": ours, "mjlab": round(theirs), "ratio": ours / theirs}
        )
    print(markdown_table(rows, digits=1))


if __name__ == "__main__":
    tyro.cli(main)

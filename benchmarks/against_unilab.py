"""PPO on a walking G1: ours beside UniLab's, on all cores.

UniLab pins an older MuJoCo, so it needs an environment of its own:

    python -m venv runs/unilab && runs/unilab/bin/pip install "unilab[mujoco]==1.5.2" "rsl-rl-lib<6"
    python benchmarks/against_unilab.py runs/unilab/bin/python
"""

import contextlib
import io
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import tyro

import locomanip
from locomanip.core.tables import markdown_table
from locomanip.learning import Stage, recipes_of

HORIZON = 24


def theirs(python: Path, worlds: int, iterations: int) -> float:
    """Steps per second, as its trainer prints them. The first iteration is left out."""
    where = [
        interpreter := str(python.absolute()),
        "-c",
        "import unilab; print(unilab.__path__[0])",
    ]
    package = Path(subprocess.check_output(where, text=True).strip())
    command = [
        *(interpreter, f"{package}/scripts/train_rsl_rl.py", "task=g1_walk_flat/mujoco"),
        *(f"algo.num_envs={worlds}", f"algo.max_iterations={iterations}", "training.no_play=true"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "src").mkdir()
        Path(folder, "src/unilab").symlink_to(package)  # Its configs name files from there.
        log = subprocess.check_output(command, cwd=folder, text=True)
    return statistics.harmonic_mean(map(int, re.findall(r"Steps per second: (\d+)", log)[1:]))


def ours(env_id: str, stage: Stage, worlds: int, iterations: int) -> float:
    """With the first iteration."""
    recipe, steps = (stage.but(worlds=worlds, horizon=HORIZON),), iterations * worlds * HORIZON
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        run = locomanip.train(env_id, recipe, steps=steps, out=folder, episodes=0)
    return run.steps / run.seconds


def main(python: Path, /, worlds: int = 1024, iterations: int = 5) -> None:
    """Print steps per second, of collecting and learning together."""
    peer = theirs(python, worlds, iterations)
    stages = {
        "G1Walk-v0": recipes_of("G1Walk-v0")["paper"][0].but(symmetry="none"),
        "G1WalkShaped-v0": recipes_of("G1WalkShaped-v0")["quick"][0],
    }
    rates = {env_id: ours(env_id, stage, worlds, iterations) for env_id, stage in stages.items()}
    rows = [
        {"trainer": name, "steps/s": round(rate), "ratio": rate / peer}
        for name, rate in ({"UniLab": peer} | rates).items()
    ]
    print(markdown_table(rows, digits=1))


if __name__ == "__main__":
    tyro.cli(main)

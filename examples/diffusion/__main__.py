"""`python -m examples.diffusion RECIPE --dataset ID`."""

import tyro

from examples.diffusion.config import RECIPES
from examples.diffusion.train import train
from locomanip.cli import reporting_errors

if __name__ == "__main__":
    with reporting_errors("diffusion"):
        train(tyro.extras.overridable_config_cli(RECIPES))

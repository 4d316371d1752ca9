"""`python -m examples.diffusion RECIPE --dataset ID`."""

import tyro

from locomanip.cli.errors import reporting_errors
from locomanip.learning.diffusion.learner import train
from locomanip.learning.diffusion.settings import RECIPES

if __name__ == "__main__":
    with reporting_errors("diffusion"):
        train(tyro.extras.overridable_config_cli(RECIPES))

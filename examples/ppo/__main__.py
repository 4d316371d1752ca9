"""The command line of the reference trainer."""

import sys

import tyro

from examples.ppo.inheriting import as_typed
from examples.ppo.recipes import RECIPES
from examples.ppo.train import train
from locomanip.cli import reporting_errors

if __name__ == "__main__":
    with reporting_errors("ppo"):
        train(as_typed(tyro.extras.overridable_config_cli(RECIPES), sys.argv[1:]))

"""The command line of the reference trainer."""

import sys

import tyro

from examples.ppo.inheriting import as_typed
from examples.ppo.recipes import RECIPES
from locomanip.cli.errors import reporting_errors
from locomanip.learning.ppo.learner import train

if __name__ == "__main__":
    with reporting_errors("ppo"):
        train(as_typed(tyro.extras.overridable_config_cli(RECIPES), sys.argv[1:]))

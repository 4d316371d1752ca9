"""The command line of the reference trainer."""

import tyro

from examples.ppo.config import RECIPES
from examples.ppo.train import train

if __name__ == "__main__":
    train(tyro.extras.overridable_config_cli(RECIPES))

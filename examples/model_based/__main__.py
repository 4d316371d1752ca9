"""The command line of the model-based trainer."""

import sys

import tyro

from examples.ppo.inheriting import as_typed
from locomanip.cli.errors import reporting_errors
from locomanip.learning.model_based.learner import train
from locomanip.learning.model_based.settings import Config

if __name__ == "__main__":
    with reporting_errors("model_based"):
        train(as_typed(tyro.cli(Config), sys.argv[1:]))

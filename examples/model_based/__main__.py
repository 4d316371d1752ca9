"""The command line of the model-based trainer."""

import sys

import tyro

from examples.model_based.config import Config
from examples.model_based.train import train
from examples.ppo.inheriting import as_typed
from locomanip.cli import reporting_errors

if __name__ == "__main__":
    with reporting_errors("model_based"):
        train(as_typed(tyro.cli(Config), sys.argv[1:]))

"""The command line of the model-based trainer."""

import tyro

from examples.model_based.config import Config
from examples.model_based.train import train
from locomanip.cli import reporting_errors

if __name__ == "__main__":
    with reporting_errors("model_based"):
        train(tyro.cli(Config))

"""The command line of `make test-gpu`."""

import tyro

from benchmarks.gpu.report import main
from locomanip.cli.errors import reporting_errors

if __name__ == "__main__":
    with reporting_errors("test-gpu"):
        tyro.cli(main)

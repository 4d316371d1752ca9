"""`python -m locomanip`."""

from locomanip.cli.main import main

main()

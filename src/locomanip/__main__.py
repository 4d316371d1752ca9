"""`python -m locomanip`."""

from locomanip.cli import main

main()

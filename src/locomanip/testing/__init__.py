"""The contract that every task has to keep, as checks that run on any registered id.

`check("Mine-v0")` runs them all. For a test each, call the values of `CHECKS` with a `Subject`:
they raise `AssertionError`, or `unittest.SkipTest` where they do not apply.
"""

from locomanip.testing.running import CHECKS, Outcome, check, outcomes
from locomanip.testing.subject import Subject

__all__ = ["CHECKS", "Outcome", "Subject", "check", "outcomes"]

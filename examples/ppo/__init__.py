"""The reference trainer: `python -m examples.ppo --help`."""

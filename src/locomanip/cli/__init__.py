"""The `locomanip` command."""

"""Timings and long checks. docs/performance.md and docs/reliability.md have their results."""

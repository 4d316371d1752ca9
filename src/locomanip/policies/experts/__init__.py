"""Scripted experts for the manipulation tasks. They read the true state."""

from locomanip.policies.experts.expert import Expert

__all__ = ["Expert"]

"""Termination terms: True for the worlds whose episode has failed."""

from locomanip.terminations.failures import LostContact, Struck, Tilted

__all__ = ["LostContact", "Struck", "Tilted"]

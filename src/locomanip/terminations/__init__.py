"""Termination terms: True for the worlds whose episode has failed."""

from locomanip.terminations.failures import LostContact, Struck, Sunk, Tilted, Toppling

__all__ = ["LostContact", "Struck", "Sunk", "Tilted", "Toppling"]

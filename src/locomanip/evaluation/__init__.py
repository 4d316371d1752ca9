"""Scoring a policy by its paper's protocol."""

from locomanip.evaluation.protocols import evaluate
from locomanip.evaluation.report import Estimate, Report

__all__ = ["Estimate", "Report", "evaluate"]

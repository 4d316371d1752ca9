"""Scoring a policy: rollouts, statistics, reports, and the protocols that fit any task."""

from locomanip.evaluation.generic import protocols_of
from locomanip.evaluation.protocol import Protocol
from locomanip.evaluation.report import Estimate, Report
from locomanip.evaluation.rollouts import Trial
from locomanip.evaluation.scoring import evaluate

__all__ = ["Estimate", "Protocol", "Report", "Trial", "evaluate", "protocols_of"]

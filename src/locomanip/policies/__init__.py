"""Policies as single ONNX files: the shipped references, and how to load and save one."""

from locomanip.policies.format import describe, save_policy
from locomanip.policies.loader import Policy, load_policy, reference_path, scores_path

__all__ = ["Policy", "describe", "load_policy", "reference_path", "save_policy", "scores_path"]

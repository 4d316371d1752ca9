"""Policies as single ONNX files: how to load and save one. Also an id's scripted expert."""

from locomanip.policies.expert import Expert
from locomanip.policies.file import PolicyFile
from locomanip.policies.format import describe, save_policy
from locomanip.policies.loader import Policy, load_policy, reference_path, scores_path
from locomanip.policies.planner import Planner

__all__ = [
    "Expert",
    "Planner",
    "Policy",
    "PolicyFile",
    "describe",
    "load_policy",
    "reference_path",
    "save_policy",
    "scores_path",
]

"""Improving a seated policy by gradients through a learned model. See docs/model_based.md."""

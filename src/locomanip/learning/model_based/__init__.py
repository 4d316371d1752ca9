"""Improving a seated policy by the gradients of a learned model."""
